{% test between(model, column_name=none, min=none, max=none) %}
    {% do bateia._known_arguments(kwargs, ['min', 'max']) %}
    {{ bateia._row_rule('between', kwargs, [column_name], {
        'expects': column_name ~ ' must be ' ~ bateia._bounds(min, max),
        'passes': bateia._within(bateia._column(column_name), min, max),
        'bounds': bateia._plain_values([min, max]),
    }) }}
{% endtest %}
