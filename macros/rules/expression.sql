{% test expression(model, column_name=none, sql=none) %}
    {% do bateia._known_arguments(kwargs, ['sql']) %}
    {% do bateia._require(sql is string and sql.strip(), 'give sql, a condition that good rows meet.') %}
    {{ bateia.row_rule('expression', column_name, '(' ~ sql ~ '\n)', kwargs, 'Rows must meet ' ~ sql.strip()) }}
{% endtest %}
