{% test relationship(model, column_name=none, to=none, field=none) %}
    {% do bateia._known_arguments(kwargs, ['to', 'field']) %}
    {% set column = bateia._column(column_name) %}
    {% set other = 'parent_rows.' ~ bateia._name(field or column_name) %}
    {{ bateia._row_rule('relationship', kwargs, [column_name], {
        'passes': 'case when ' ~ column ~ ' is not null then '
            ~ bateia._is_in(column, 'select ' ~ other ~ ' from <parent> as parent_rows where ' ~ other ~ ' is not null') ~ ' end',
        'slot': 'parent',
        'field': bateia._unquoted(field or column_name),
        'expects': column_name ~ ' must be found in ' ~ bateia._target_name(),
    }) }}
{% endtest %}
