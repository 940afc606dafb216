{#- One row of quality.checks. `fields` are that table's columns, and `failures` for quality.failures. -#}
{% macro _check(rule, status, fields={}) %}
    {{ return(dict({
        'table_name': bateia._label(rule.table),
        'rule': rule.name,
        'kind': rule.kind,
        'column_name': rule.columns | join(', ') or none,
        'severity': rule.action,
        'critical': rule.critical,
        'status': status,
        'description': rule.description or rule.get('expects'),
    }, **fields)) }}
{% endmacro %}


{#- Keeps a test's checks for the end hook, and returns the worst of their statuses. -#}
{% macro _keep_checks(checks) %}
    {% do bateia._memo('checks').update({model.unique_id: checks}) %}
    {% set statuses = checks | map(attribute='status') | list %}
    {{ return(['fail', 'quarantine', 'warn'] | select('in', statuses) | first | default('pass')) }}
{% endmacro %}


{#- The SQL of a test that has been measured: a row for each check that did not pass. -#}
{% macro _verdict(checks) %}
    {% set worst = bateia._keep_checks(checks) %}
    {% set rows = ["select '' as rule, '' as detail, '' as _status where 1 = 0"] %}
    {% for check in checks if check.status not in ['pass', 'skipped'] %}
        {% do rows.append('select ' ~ bateia._literal(check.rule) ~ ', ' ~ bateia._literal(check.detail)
            ~ ", '" ~ worst ~ "'") %}
    {% endfor %}
    {{ return(rows | join('\nunion all ')) }}
{% endmacro %}


{#- Whether to measure a whole table now: one that --empty or --sample has cut would be judged wrongly. -#}
{% macro _measuring() %}
    {{ return(bateia._running() and not bateia._partial_data_flag()) }}
{% endmacro %}


{#- The SQL of a table's test when it is not measured: the measuring query, for reading. -#}
{% macro _unmeasured(sql) %}
    {{ return("select *, 'skipped' as _status from (\n" ~ sql ~ '\n) as measured where 1 = 0') }}
{% endmacro %}


{#- The verdict on a figure that must lie within bounds. Limits apply to its distance from the nearer one. -#}
{% macro _bounded(rule, figure, min, max, detail, fields={}) %}
    {% set bound = min if min is not none and figure < min else max if max is not none and figure > max else figure %}
    {% set status = bateia._status(rule.limits, (figure - bound) | abs, bound | abs) %}
    {{ return(bateia._verdict([bateia._check(rule, status, dict(fields, detail=detail))])) }}
{% endmacro %}


{#- The verdict on a figure that does not exist, by the rule's null policy. -#}
{% macro _no_figure(rule, detail) %}
    {% set status = rule.action if rule.nulls == 'fail' else 'pass' %}
    {{ return(bateia._verdict([bateia._check(rule, status, {'detail': detail})])) }}
{% endmacro %}


{#- The names of the checks that a rule gives. Most give one. -#}
{% macro _check_names(rule) %}
    {% set parts = rule.get('parts') %}
    {% if parts and not rule.named %}{{ return(parts) }}{% endif %}
    {% set names = [] if parts and parts | length > 1 else [rule.name] %}
    {% for part in (parts if parts and parts | length > 1 else rule.get('also', [])) %}
        {% do names.append(rule.name ~ '_' ~ part) %}
    {% endfor %}
    {{ return(names) }}
{% endmacro %}
