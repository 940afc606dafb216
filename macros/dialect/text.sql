{#- Fragments about text that differ between engines. The defaults are DuckDB's. -#}

{% macro _literal(value) %}
    {% if value is none %}{{ return('null') }}{% endif %}
    {% if value is boolean or value is number %}{{ return(value | string | lower) }}{% endif %}
    {{ return(adapter.dispatch('_string', 'bateia')(value | string)) }}
{% endmacro %}

{% macro default___string(text) %}
    {% set quoted = "'" ~ text.replace("'", "''") ~ "'" %}
    {{ return('(' ~ quoted.replace('\x00', "' || chr(0) || '") ~ ')' if '\x00' in text else quoted) }}
{% endmacro %}


{#- A quoted name. dbt hands over a column with `quote: true` already wrapped. -#}
{% macro _name(name) %}
    {{ return(adapter.dispatch('_name', 'bateia')(bateia._unquoted(name))) }}
{% endmacro %}

{% macro default___name(name) %}
    {{ return('"' ~ name.replace('"', '""') ~ '"') }}
{% endmacro %}

{% macro _unquoted(name) %}
    {% set name = name | string %}
    {{ return(name[1:-1] if name | length > 2 and name[0] == name[-1] and name[0] in '"`' else name) }}
{% endmacro %}


{% macro _full_match(value, pattern) %}
    {{ return(adapter.dispatch('_full_match', 'bateia')(value, pattern)) }}
{% endmacro %}

{% macro default___full_match(value, pattern) %}
    {{ return('regexp_full_match(' ~ value ~ ', ' ~ bateia._literal(pattern) ~ ')') }}
{% endmacro %}


{#- A row as a JSON object of texts, so that no digit is lost. -#}
{% macro _row_json(columns) %}
    {% set pairs = [] %}
    {% for column in columns %}
        {% do pairs.append(bateia._literal(column) ~ ', cast(' ~ bateia._name(column) ~ ' as string)') %}
    {% endfor %}
    {{ return(adapter.dispatch('_json_object', 'bateia')(pairs | join(', '))) }}
{% endmacro %}

{% macro default___json_object(pairs) %}
    {{ return('cast(json_object(' ~ pairs ~ ') as string)') }}
{% endmacro %}
