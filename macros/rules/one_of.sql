{% test one_of(model, column_name=none, values=none) %}
    {% do bateia._known_arguments(kwargs, ['values']) %}
    {% do bateia._require(values and values is sequence and values is not string and values is not mapping,
        'give values as a list.') %}
    {% do bateia._require(none not in values, 'a null passes unless nulls is fail; take it out of values.') %}
    {% do bateia._require(bateia._is_finite(values | select('float') | list), 'NaN and infinity cannot be among the values.') %}
    {{ bateia._row_rule('one_of', kwargs, [column_name], {
        'passes': bateia._column(column_name) ~ ' in (' ~ bateia._literals(values) ~ ')',
        'values': bateia._plain_values(values),
        'expects': column_name ~ ' must be one of ' ~ values | join(', ') | truncate(200),
    }) }}
{% endtest %}
