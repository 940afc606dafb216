{% test compare(model, column_name=none, operator=none, other_column=none) %}
    {% do bateia._known_arguments(kwargs, ['operator', 'other_column']) %}
    {% do bateia._choice('operator', operator, ['<', '<=', '=', '!=', '>=', '>']) %}
    {% do bateia._require(other_column is string and other_column != column_name, 'give other_column.') %}
    {% set one, other = bateia._column(column_name), bateia._name(other_column) %}
    {{ bateia._row_rule('compare', kwargs, [column_name], {
        'passes': 'case when ' ~ bateia._is_nan(one) ~ ' or ' ~ bateia._is_nan(other) ~ ' then false else '
            ~ one ~ ' ' ~ operator ~ ' ' ~ other ~ ' end',
        'shown': [bateia._unquoted(other_column)],
        'expects': column_name ~ ' must be ' ~ operator ~ ' ' ~ other_column,
    }) }}
{% endtest %}
