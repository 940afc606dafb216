{#- Fragments about lists and columns that differ between engines. The defaults are DuckDB's. -#}

{#- A list of the text expressions that are not null. -#}
{% macro _list(items) %}
    {{ return(adapter.dispatch('_list', 'bateia')(items)) }}
{% endmacro %}

{% macro default___list(items) %}
    {% if not items %}{{ return('cast([] as string[])') }}{% endif %}
    {{ return('list_filter([' ~ items | join(', ') ~ '], lambda item: item is not null)') }}
{% endmacro %}


{% macro join_list(list, separator) %}
    {{ return(adapter.dispatch('join_list', 'bateia')(list, bateia._literal(separator))) }}
{% endmacro %}

{% macro default__join_list(list, separator) %}
    {{ return('array_to_string(' ~ list ~ ', ' ~ separator ~ ')') }}
{% endmacro %}


{#- Every column but the named ones. `maybe` are dropped too where the input has them. -#}
{% macro _all_but(columns, maybe=[]) %}
    {{ return(adapter.dispatch('_all_but', 'bateia')(columns, maybe)) }}
{% endmacro %}

{% macro default___all_but(columns, maybe) %}
    {% if not maybe %}{{ return('* exclude (' ~ columns | join(', ') ~ ')') }}{% endif %}
    {{ return("columns(lambda name: name not in ('" ~ (columns + maybe) | join("', '") ~ "'))") }}
{% endmacro %}


{#- `rows` for a from clause, ready for `_all_but` with these list columns as its `maybe`. -#}
{% macro default___with_lists(rows, names) %}
    {{ return(rows) }}
{% endmacro %}
