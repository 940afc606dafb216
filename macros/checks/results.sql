{#- The checks of this run, by the test's id: what each rule measured, and what dbt says of every other test. -#}
{% macro _checks(results) %}
    {% set rules, checks = bateia._project().rules, {} %}
    {% for id, result in results.items() if result.node.resource_type in ['test', 'unit_test'] %}
        {% set status = result.status | string %}
        {% if id not in rules %}
            {% do checks.update({id: [bateia._ordinary_check(result)]}) %}
        {% elif id in bateia._checks_made() and status != 'error' %}
            {% do checks.update({id: bateia._checks_made()[id]}) %}
        {% else %}
            {% for name in bateia._check_names(rules[id]) %}
                {% do checks.setdefault(id, []).append(bateia._check(rules[id], 'fail' if status == 'error' else 'skipped', {
                    'rule': name, 'detail': bateia._plain_error(result.message) if status == 'error' else none})) %}
            {% endfor %}
        {% endif %}
    {% endfor %}
    {{ return(checks) }}
{% endmacro %}


{% macro _ordinary_check(result) %}
    {% set node, nodes = result.node, bateia._project().nodes %}
    {% set unit = node.resource_type == 'unit_test' %}
    {% set test = nodes.get(node.unique_id, {}) %}
    {% set table = nodes.get(node.tested_node_unique_id or node.depends_on.nodes[0]) if unit else bateia._tested(test, nodes) %}
    {% set blocks = unit or test.config.severity | lower == 'error' %}
    {% set status = {'error': 'fail'}.get(result.status | string, result.status | string) %}
    {% set failed = none if unit else result.failures %}
    {{ return({
        'table_name': bateia._label(table) if table else project_name,
        'rule': node.name,
        'kind': 'unit_test' if unit else (test.get('test_metadata') or {}).get('name', 'singular'),
        'column_name': test.get('column_name'),
        'severity': 'fail' if blocks else 'warn',
        'critical': blocks,
        'status': status if status in ['pass', 'warn', 'fail'] else 'skipped',
        'failed_rows': failed,
        'measured': failed,
        'detail': modules.re.sub('\x1b[[0-9;]*m', '', result.message) | trim if result.message else none,
        'description': node.description or none,
    }) }}
{% endmacro %}


{#- An error as dbt reports it; or a refusal of bateia's, without what dbt wraps that in. -#}
{% macro _plain_error(message) %}
    {% set refusal = modules.re.search('(?s)\n *bateia: (.*?)\\s*(\n *> in macro .*)?$', message | string) %}
    {{ return(refusal[1] if refusal else bateia._discreet_error(bateia._error_text(message))) }}
{% endmacro %}


{% macro _all_checks(run) %}
    {% set all = [] %}
    {% for checks in run.checks.values() %}{% do all.extend(checks) %}{% endfor %}
    {{ return(all) }}
{% endmacro %}
