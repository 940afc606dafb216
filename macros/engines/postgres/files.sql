{% materialization seed, adapter='postgres' %}
    {{ return(bateia.load_seed()) }}
{% endmaterialization %}


{#- scripts/bateia/plugin.py gives the adapter this method. -#}
{% macro postgres___has_python() %}{{ return(adapter.call_bateia is defined) }}{% endmacro %}

{% macro postgres___call_python(call) %}
    {% if not bateia._has_python() %}
        {% do bateia._refuse('On PostgreSQL, files under a contract and lookup tables are read only by `bateia build`, and not by plain dbt.') %}
    {% endif %}
    {% do adapter.call_bateia(call) %}
{% endmacro %}


{#- The server cannot read this machine's files, so it is sent a copy. -#}
{% macro postgres___parquet(path, label) %}
    {{ return(bateia._python('send_parquet', {'path': path, 'label': label, 'schema': bateia._engine_schema()})) }}
{% endmacro %}


{% macro postgres___reads_in_place() %}{{ return(false) }}{% endmacro %}
