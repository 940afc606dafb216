{% test column_count(model, min=none, max=none) %}
    {% do bateia._known_arguments(kwargs, ['min', 'max']) %}
    {% set words = bateia._bounds(min, max, counts=true) %}
    {{ bateia._table_rule('column_count', kwargs, [], {
        'min': min, 'max': max, 'words': words, 'expects': 'The number of columns must be ' ~ words}, always=true) }}
{% endtest %}


{% macro _measure_column_count(rule, rows) %}
    {% set count = bateia._columns(bateia._relation(rule.table)) | map('first') | reject('eq', '_') | list | length %}
    {{ return(bateia._bounded(rule, count, rule.min, rule.max, {
        'unit': 'columns', 'detail': count ~ ' columns; expected ' ~ rule.words ~ '.'})) }}
{% endmacro %}
