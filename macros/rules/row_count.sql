{% test row_count(model, min=none, max=none) %}
    {% do bateia._known_arguments(kwargs, ['min', 'max']) %}
    {% set words = bateia._bounds(min, max, counts=true) %}
    {{ bateia._table_rule('row_count', kwargs, [], {
        'min': min, 'max': max, 'words': words, 'expects': 'The number of rows must be ' ~ words}) }}
{% endtest %}


{% macro _measure_row_count(rule, rows) %}
    {% set count = bateia._count(rows) %}
    {{ return(bateia._bounded(rule, count, rule.min, rule.max, {
        'total_rows': count, 'unit': 'rows', 'detail': bateia._figure(count) ~ ' rows; expected ' ~ rule.words ~ '.'})) }}
{% endmacro %}
