{% test one_of(model, column_name=none, values=none) %}
    {% do bateia._known_arguments(kwargs, ['values']) %}
    {% do bateia._require(values and values is sequence and values is not string and values is not mapping,
        'give values as a list.') %}
    {% do bateia._require(none not in values, 'a null passes unless nulls is fail; take it out of values.') %}
    {% set literals = [] %}
    {% for value in values %}{% do literals.append(bateia._literal(value)) %}{% endfor %}
    {{ bateia.row_rule('one_of', column_name, bateia._column(column_name) ~ ' in (' ~ literals | join(', ') ~ ')',
        kwargs, column_name ~ ' must be one of ' ~ values | join(', ') | truncate(200)) }}
{% endtest %}
