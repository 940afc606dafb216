{#- The names, in lower case, of the columns with `bateia_private` in their `meta`, as the keys of a dictionary.
    A tagged model, its rejects and the models after it share a column's name, so one mark holds in every table. -#}
{% macro _private() %}
    {% set known = bateia._known_private() %}
    {% if 'names' not in known %}
        {% set names = {} %}
        {% for node in bateia._project().nodes.values() if node.resource_type != 'test' %}
            {% for column in node.get('columns', {}).values() %}
                {% set mark = dict(column.get('meta') or {}, **(column.get('config') or {}).get('meta', {})).get('bateia_private') %}
                {% do names.update({bateia._unquoted(column.name) | lower: true} if mark and mark | string | lower != 'false' else {}) %}
            {% endfor %}
        {% endfor %}
        {% do known.update(names=names) %}
    {% endif %}
    {{ return(known.names) }}
{% endmacro %}


{#- Those of these columns that are private. `_bad_values` quotes any of a file's. -#}
{% macro _private_among(columns) %}
    {% set private, found = bateia._private(), [] %}
    {% for name in columns if private and (name == '_bad_values' or bateia._unquoted(name) | lower in private) %}{% do found.append(name) %}{% endfor %}
    {{ return(found) }}
{% endmacro %}


{% macro _mask() %}{{ return('[private]') }}{% endmacro %}


{#- SQL for a column's value as a record or a message may hold it. -#}
{% macro _recordable(column) %}
    {% set name = bateia._name(column) %}
    {{ return('case when ' ~ name ~ ' is not null then ' ~ bateia._literal(bateia._mask()) ~ ' end'
        if bateia._private_among([column]) else bateia._text(name)) }}
{% endmacro %}


{#- A message with all from the first quote of each line to its last masked. -#}
{% macro _unquoting(message) %}{{ return(modules.re.sub('(?<!\\w)["\'].*["\']', bateia._mask(), message)) }}{% endmacro %}


{#- An engine's error. One about a value quotes it, and does not say of which column. -#}
{% macro _discreet_error(error) %}
    {% set of_value = modules.re.search('(?i)conver|invalid|cast|constraint|duplicate|out of range|pars(e|ing) (string|date|time)', error) %}
    {{ return(bateia._unquoting(error) if of_value and bateia._private() else error) }}
{% endmacro %}


{#- Masks what the report on a file with private columns quotes. Even its header may turn out to be a row. -#}
{% macro _mask_report(report, columns) %}
    {% for fault in report.faults if bateia._private_among(columns) and (fault.kind != 'value' or bateia._private_among([fault.column])) %}
        {% do fault.update(message=bateia._unquoting(fault.message)) %}
    {% endfor %}
    {% for form in [report.form] + report.form.get('files', []) | map(attribute='form') | list if bateia._private_among(columns) %}
        {% set notes = form.get('adapted', []) %}
        {% do form.update(adapted=[]) %}
        {% for note in notes %}{% do form.adapted.append(bateia._unquoting(note)) %}{% endfor %}
    {% endfor %}
{% endmacro %}


{#- Masks the figures of a table rule on a private column: a minimum, a median or a latest time is somebody's value. -#}
{% macro _mask_figures(rule, checks) %}
    {% set private = bateia._private_among(rule.columns) if rule.kind != 'reconcile' else [] %}
    {% for check in checks if private and check.status != 'skipped' %}
        {% set detail = 'The figures are not shown, since ' ~ private[0] ~ ' is private.' %}
        {% do check.update(measured=none, expected=none, facts=none, failures=[], finding=detail, detail=detail) %}
    {% endfor %}
    {{ return(checks) }}
{% endmacro %}
