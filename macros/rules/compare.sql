{% test compare(model, column_name=none, operator=none, other_column=none) %}
    {% do bateia._known_arguments(kwargs, ['operator', 'other_column']) %}
    {% do bateia._choice('operator', operator, ['<', '<=', '=', '!=', '>=', '>']) %}
    {% do bateia._require(other_column is string and other_column != column_name, 'give other_column.') %}
    {{ bateia._row_rule('compare', kwargs, [column_name], {
        'passes': bateia._column(column_name) ~ ' ' ~ operator ~ ' ' ~ bateia._name(other_column),
        'shown': [other_column],
        'expects': column_name ~ ' must be ' ~ operator ~ ' ' ~ other_column,
    }) }}
{% endtest %}
