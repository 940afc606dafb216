{% test matches(model, column_name=none, pattern=none) %}
    {% do bateia._known_arguments(kwargs, ['pattern']) %}
    {% do bateia._require(pattern is string and pattern, 'give pattern, a regular expression.') %}
    {{ bateia._row_rule('matches', kwargs, [column_name], {
        'passes': bateia._full_match(bateia._text(bateia._column(column_name)), pattern),
        'probe': bateia._full_match("''", pattern),
        'expects': column_name ~ ' must match ' ~ pattern,
    }) }}
{% endtest %}
