{% test columns(model, types=none, exact=false) %}
    {% do bateia._known_arguments(kwargs, ['types', 'exact']) %}
    {% do bateia._require(types is mapping and types, 'give types: each column with its type, or with "any".') %}
    {% do bateia._choice('value of exact', exact, [true, false]) %}
    {% for type in types.values() %}
        {% do bateia._choice('type', bateia._type_family(type | string).split('(')[0],
            ['any', 'text', 'integer', 'decimal', 'double', 'boolean', 'date', 'timestamp', 'timestamptz', 'time']) %}
    {% endfor %}
    {% set rule = bateia._declare('columns', kwargs, [], {'expects': 'The columns must have the declared types'}) %}
    {% if not bateia._running() %}{{ return(bateia._unmeasured('select * from ' ~ model)) }}{% endif %}

    {% set found, problems = {}, [] %}
    {% for name, type in bateia._columns(rule.table.relation_name).items() %}
        {% do found.update({name | lower: type}) %}
        {% if exact and name[0] != '_' and name | lower not in types | map('lower') | list %}
            {% do problems.append(name ~ ' is not expected') %}
        {% endif %}
    {% endfor %}
    {% for name, type in types.items() %}
        {% set wanted, have = bateia._type_family(type), bateia._type_family(found.get(name | lower, '')) %}
        {% if not have %}
            {% do problems.append(name ~ ' is missing') %}
        {% elif wanted not in ['any', have, modules.re.sub('[(].*[)]$', '', have)] %}
            {% do problems.append(name ~ ' is ' ~ have ~ ', not ' ~ wanted) %}
        {% endif %}
    {% endfor %}
    {{ bateia._verdict([bateia._check(rule, bateia._status(rule.limits, problems | length, types | length), {
        'detail': problems | join('; ') ~ '.' if problems else none})]) }}
{% endtest %}


{#- One name for a type, whichever engine or user spells it. -#}
{% macro _type_family(type) %}
    {% set type = type | lower | replace(' ', '') | replace('numeric', 'decimal') %}
    {% for family, spellings in {
        'text': 'string|(var)?char([(][0-9]+[)])?',
        'integer': 'u?(tiny|small|big|huge)?int(eger)?',
        'decimal(18,2)': 'money',
        'double': 'float|real',
        'boolean': 'bool',
        'timestamp': 'datetime|timestamp_(ntz|s|ms|ns)',
        'timestamptz': 'timestampwithtimezone',
    }.items() if modules.re.fullmatch(spellings, type) %}
        {{ return(family) }}
    {% endfor %}
    {{ return(type) }}
{% endmacro %}
