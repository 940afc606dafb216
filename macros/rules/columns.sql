{% test columns(model, types=none, exact=false, ordered=false) %}
    {% do bateia._known_arguments(kwargs, ['types', 'exact', 'ordered']) %}
    {% do bateia._require(types is mapping and types, 'give types: each column with its type, or with "any".') %}
    {% for type in types.values() %}
        {% do bateia._choice('type', bateia._type_family(type | string).split('(')[0],
            ['any', 'text', 'integer', 'decimal', 'double', 'boolean', 'date', 'timestamp', 'timestamptz', 'time']) %}
    {% endfor %}
    {{ bateia._table_rule('columns', kwargs, [], {
        'types': types, 'exact': bateia._choice('value of exact', exact, [true, false]),
        'order': types | map('lower') | list if bateia._choice('value of ordered', ordered, [true, false]) else none,
        'expects': 'The columns must have the declared types' ~ (', in the declared order' if ordered else '')}, always=true) }}
{% endtest %}


{% macro _measure_columns(rule, rows) %}
    {% set found, problems = {}, [] %}
    {% for name, type in bateia._columns(bateia._relation(rule.table)).items() %}
        {% do found.update({name | lower: type}) %}
        {% if rule.exact and name[0] != '_' and name | lower not in rule.types | map('lower') | list %}
            {% do problems.append(name ~ ' is not expected') %}
        {% endif %}
    {% endfor %}
    {% for name, type in rule.types.items() %}
        {% set wanted, have = bateia._type_family(type), bateia._type_family(found.get(name | lower, '')) %}
        {% if not have %}
            {% do problems.append(name ~ ' is missing') %}
        {% elif wanted not in ['any', have, modules.re.sub('[(].*[)]$', '', have)] %}
            {% do problems.append(name ~ ' is ' ~ have ~ ', not ' ~ wanted) %}
        {% endif %}
    {% endfor %}
    {% set order = found | select('in', rule.get('order') or []) | list %}
    {% if order and order != rule.order | select('in', order) | list %}{% do problems.append('the order is ' ~ order | join(', ')) %}{% endif %}
    {{ return([bateia._check(rule, bateia._status(rule.limits, problems | length, rule.types | length), {
        'measured': problems | length, 'expected': 0, 'unit': 'columns', 'detail': problems | join('; ') ~ '.' if problems else none})]) }}
{% endmacro %}
