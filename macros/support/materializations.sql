{#- dbt builds a model under another name and swaps it in, to spare its readers. Nobody reads `candidate` during
    a build, so a plain model is replaced in one statement, which is quicker. dbt uses these in this project only. -#}
{% materialization table, adapter='duckdb', supported_languages=['sql', 'python'] %}
    {{ return(bateia._replace('table') or dbt.materialization_table_duckdb()) }}
{% endmaterialization %}

{% materialization view, adapter='duckdb' %}
    {{ return(bateia._replace('view') or dbt.materialization_view_duckdb()) }}
{% endmaterialization %}


{#- Returns none for a model that needs more than the one statement. -#}
{% macro _replace(type) %}
    {% set existing = load_cached_relation(this) %}
    {% set extras = ['pre-hook', 'post-hook', 'grants', 'persist_docs', 'indexes', 'sql_header', 'partitioned_by', 'sorted_by'] %}
    {% if model.language != 'sql' or model.config.contract.enforced or (existing and existing.type != type)
        or model.config.items() | selectattr(0, 'in', extras) | selectattr(1) | list %}
        {{ return(none) }}
    {% endif %}
    {% call statement('main', auto_begin=false) -%}
        create or replace {{ type }} {{ this }} as (
{{ compiled_code }}
        )
    {%- endcall %}
    {{ return({'relations': [this.incorporate(type=type)]}) }}
{% endmacro %}
