{% test row_sum(model, columns=none, total=none, total_column=none, tolerance=0) %}
    {% do bateia._known_arguments(kwargs, ['columns', 'total', 'total_column', 'tolerance']) %}
    {% set parts, names = bateia._as_list(columns), [] %}
    {% do bateia._require(parts | length > 1, 'give columns, a list of at least two.') %}
    {% do bateia._require((total is none) != (total_column is none), 'give total or total_column.') %}
    {% for number in [total or 0, tolerance] %}
        {% do bateia._require(number is number and number is not boolean and bateia._is_finite(number), '"' ~ number ~ '" is not a number.') %}
    {% endfor %}
    {% do bateia._require(tolerance >= 0, 'tolerance cannot be negative.') %}
    {% for name in parts %}{% do names.append(bateia._name(name)) %}{% endfor %}
    {% set wanted = bateia._name(total_column) if total_column else bateia._literal(total) %}
    {{ bateia._row_rule('row_sum', kwargs, parts, {
        'passes': 'abs(' ~ names | join(' + ') ~ ' - (' ~ wanted ~ ')) <= ' ~ bateia._literal(tolerance),
        'shown': bateia._as_list(total_column),
        'sorts': ['a number'],
        'expects': parts | join(' + ') ~ ' must be ' ~ (total_column or total) ~ (', within ' ~ tolerance if tolerance else ''),
    }) }}
{% endtest %}
