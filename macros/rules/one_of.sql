{% test one_of(model, column_name=none, values=none) %}
    {% do bateia._known_arguments(kwargs, ['values']) %}
    {% set values = bateia._value_list(values) %}
    {{ bateia._row_rule('one_of', kwargs, [column_name], {
        'passes': bateia._column(column_name) ~ ' in (' ~ bateia._literals(values) ~ ')',
        'values': values,
        'expects': column_name ~ ' must be one of ' ~ values | join(', ') | truncate(200),
    }) }}
{% endtest %}
