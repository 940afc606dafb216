{% test most_common(model, column_name=none, values=none) %}
    {% do bateia._known_arguments(kwargs, ['values']) %}
    {% set wanted = bateia._value_list(values) %}
    {{ bateia._table_rule('most_common', kwargs, [column_name], {
        'column': bateia._column(column_name), 'values': wanted,
        'expects': 'The most common value of ' ~ column_name ~ ' must be one of ' ~ wanted | join(', ') | truncate(200)}) }}
{% endtest %}


{#- A listed value must have more rows than any other: a tie with one that is not listed is a row short. -#}
{% macro _measure_most_common(rule, rows) %}
    {% set sql %}
        select
            coalesce(max(case when listed then row_count end), 0) as most_listed,
            coalesce(max(case when not listed then row_count end), 0) as most_other
        from (
            select {{ rule.column }} in ({{ bateia._literals(rule['values']) }}) as listed, count(*) as row_count
            from {{ rows }}
            group by {{ rule.column }}
        ) as counted
    {% endset %}
    {% set listed, other = bateia._query(sql)[0] | map('int') %}
    {% if not listed + other %}{{ return(bateia._no_figure(rule, 'There are no values.')) }}{% endif %}
    {{ return(bateia._bounded(rule, listed, other + 1, none, {'unit': 'rows', 'detail':
        'The most common listed value has ' ~ bateia._figure(listed) ~ ' rows, and the most common other one ' ~ bateia._figure(other) ~ '.'})) }}
{% endmacro %}
