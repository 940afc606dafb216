{% test monotonic(model, column_name=none, order_by=none, direction='increasing', strictly=false, partition_by=none) %}
    {% do bateia._known_arguments(kwargs, ['order_by', 'direction', 'strictly', 'partition_by']) %}
    {% set column, order, groups = bateia._column(column_name), bateia._as_list(order_by), bateia._as_list(partition_by) %}
    {% do bateia._require(order, "give order_by: a table's rows have no order of their own.") %}
    {% do bateia._require(column_name not in order + groups, 'a column ordered or grouped by itself could never break it.') %}
    {% set rising = bateia._choice('direction', direction, ['increasing', 'decreasing']) == 'increasing' %}
    {% set operator = ('>' if rising else '<') ~ ('' if bateia._choice('value of strictly', strictly, [true, false]) else '=') %}
    {% set sorted = [] %}
    {% for name in order %}{% do sorted.append(bateia._name(name) ~ ' nulls last') %}{% endfor %}
    {% set previous %}
        lag({{ column }}) over (
            partition by case when <scope> and {{ column }} is not null then 1 end{{ ', ' ~ bateia._names(groups) if groups }}
            order by {{ sorted | join(', ') }}, {{ column }} {{ 'asc' if rising else 'desc' }})
    {% endset %}
    {{ bateia._row_rule('monotonic', kwargs, [column_name], {
        'passes': 'case when ' ~ column ~ ' is not null then not ' ~ bateia._is_nan(column)
            ~ ' and coalesce(' ~ column ~ ' ' ~ operator ~ ' ' ~ previous | trim ~ ', true) end',
        'slot': 'scope',
        'needs': order + groups,
        'sorts': ['a number', 'a date', 'a time'],
        'expects': column_name ~ ' must be ' ~ ('strictly ' if strictly else '') ~ direction ~ ' in the order of ' ~ order | join(', ')
            ~ (' within each ' ~ groups | join(' and ') if groups else ''),
    }) }}
{% endtest %}
