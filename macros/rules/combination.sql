{% test combination(model, columns=none, values=none) %}
    {% do bateia._known_arguments(kwargs, ['columns', 'values']) %}
    {% set key, names, allowed, words = bateia._as_list(columns), [], [], [] %}
    {% do bateia._require(key | length > 1, 'give columns, a list of at least two.') %}
    {% do bateia._require(values, 'give values, a list with one list for each combination.') %}
    {% set by_column = {} %}
    {% for name in key %}{% do names.append(bateia._name(name)) %}{% endfor %}
    {% for given in bateia._as_list(values) %}
        {% set row, tests = bateia._value_list(given), [] %}
        {% do bateia._require(row | length == key | length, 'each list in values needs one value for each column, unlike ' ~ row ~ '.') %}
        {% for name, value in zip(key, row) %}
            {% do tests.append(bateia._name(name) ~ ' = ' ~ bateia._literal(value)) %}
            {% do by_column.setdefault(name, []).append(value) %}
        {% endfor %}
        {% do allowed.append('when ' ~ tests | join(' and ') ~ ' then true') %}
        {% do words.append('(' ~ row | join(', ') ~ ')') %}
    {% endfor %}
    {{ bateia._row_rule('combination', kwargs, key, {
        'passes': 'case ' ~ allowed | join(' ') ~ ' when ' ~ names | join(' is not null and ') ~ ' is not null then false end',
        'values_of': by_column,
        'expects': key | join(' with ') ~ ' must be one of ' ~ words | join(', ') | truncate(200),
    }) }}
{% endtest %}
