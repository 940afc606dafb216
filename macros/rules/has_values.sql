{% test has_values(model, column_name=none, values=none, exact=false) %}
    {% do bateia._known_arguments(kwargs, ['values', 'exact']) %}
    {% set wanted = bateia._value_list(values) %}
    {{ bateia._table_rule('has_values', kwargs, [column_name], {
        'column': bateia._column(column_name), 'values': wanted, 'exact': bateia._choice('value of exact', exact, [true, false]),
        'expects': column_name ~ ' must hold ' ~ ('just ' if exact else 'each of ') ~ wanted | join(', ') | truncate(200)}) }}
{% endtest %}


{% macro _measure_has_values(rule, rows) %}
    {% set sql %}
        select
            count(distinct case when {{ rule.column }} not in ({{ bateia._literals(rule['values']) }}) then {{ rule.column }} end) as others
            {%- for value in rule['values'] %},
            count(case when {{ rule.column }} = {{ bateia._literal(value) }} then 1 end) as count_{{ loop.index }}
            {%- endfor %}
        from {{ rows }}
    {% endset %}
    {% set counts, missing = bateia._query(sql)[0] | map('int') | list, [] %}
    {% for value, count in zip(rule['values'], counts[1:]) if not count %}{% do missing.append(value) %}{% endfor %}
    {% set others = counts[0] if rule.exact else 0 %}
    {% set findings = [
        missing and 'No row has ' ~ missing | join(', ') | truncate(200) ~ '.',
        others and 'Values that are not listed: ' ~ bateia._figure(others) ~ '.',
    ] %}
    {{ return([bateia._check(rule, bateia._status(rule.limits, missing | length + others, rule['values'] | length), {
        'measured': missing | length + others, 'expected': 0, 'unit': 'values', 'detail': findings | select | join(' ') or none})]) }}
{% endmacro %}
