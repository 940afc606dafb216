{% materialization seed, adapter='spark' %}
    {{ return(bateia.load_seed()) }}
{% endmaterialization %}


{#- scripts/bateia/engines/spark/command.py gives the adapter this method. -#}
{% macro spark___has_python() %}
    {{ return(adapter.call_bateia is defined) }}
{% endmacro %}

{% macro spark___call_python(call) %}
    {% if not bateia._has_python() %}
        {% do bateia._refuse('On Spark, files and lookup tables are read only under `bateia build --engine spark`.') %}
    {% endif %}
    {% do adapter.call_bateia(call) %}
{% endmacro %}


{#- Spark takes a path as a glob. -#}
{% macro spark___parquet(path, label) %}
    {{ return(bateia._labelled('parquet.' ~ bateia._name('file:' ~ modules.re.sub('([][{}*?\\\\])', '\\\\\\1', path)), label)) }}
{% endmacro %}


{% macro spark___reads_in_place() %}{{ return(false) }}{% endmacro %}
