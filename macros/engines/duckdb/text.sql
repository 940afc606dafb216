{% macro duckdb___string(text) %}
    {% set quoted = "'" ~ text.replace("'", "''") ~ "'" %}
    {{ return('(' ~ quoted.replace('\x00', "' || chr(0) || '") ~ ')' if '\x00' in text else quoted) }}
{% endmacro %}

{% macro duckdb___quoted(name) %}{{ return('"' ~ name.replace('"', '""') ~ '"') }}{% endmacro %}

{% macro duckdb___type(name) %}{{ return(name) }}{% endmacro %}

{% macro duckdb___type_of(value) %}{{ return('lower(typeof(' ~ value ~ '))') }}{% endmacro %}

{% macro duckdb___full_match(value, pattern) %}
    {{ return('regexp_full_match(' ~ value ~ ', ' ~ bateia._literal(pattern) ~ ')') }}
{% endmacro %}

{% macro duckdb___is_in(value, query) %}{{ return(value ~ ' in (' ~ query ~ ')') }}{% endmacro %}

{% macro duckdb___json_object(items) %}{{ return('cast(json_object(' ~ items | join(', ') ~ ') as text)') }}{% endmacro %}

{% macro duckdb___list(items) %}
    {% if not items %}{{ return('cast([] as text[])') }}{% endif %}
    {{ return('list_filter([' ~ items | join(', ') ~ '], lambda item: item is not null)') }}
{% endmacro %}

{% macro duckdb___joined(list, separator) %}{{ return('array_to_string(' ~ list ~ ', ' ~ separator ~ ')') }}{% endmacro %}

{% macro duckdb___all_but(rows, columns, maybe) %}
    {% if not maybe %}{{ return('* exclude (' ~ columns | join(', ') ~ ')') }}{% endif %}
    {{ return("columns(lambda name: lower(name) not in ('" ~ (columns + maybe) | join("', '") ~ "'))") }}
{% endmacro %}

{% macro duckdb___with_lists(rows, names) %}{{ return(rows) }}{% endmacro %}

{% macro duckdb___join_on(own, given, alike, error) %}
    {{ return(own ~ ' = case when ' ~ alike ~ ' then ' ~ given ~ ' else ' ~ error ~ ' end') }}
{% endmacro %}

{% macro duckdb___raise(message) %}{{ return('error(' ~ message ~ ')') }}{% endmacro %}

{% macro duckdb___failing_statement(message) %}{{ return('select error(' ~ message ~ ')') }}{% endmacro %}

{% macro duckdb___error_text(error) %}{{ return(error) }}{% endmacro %}
