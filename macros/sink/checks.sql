{#- The checks of this run: what each rule measured, and what dbt says of every other test. -#}
{% macro _checks(results) %}
    {% set project, checks = bateia._project(), [] %}
    {% for result in results if result.node.resource_type in ['test', 'unit_test'] %}
        {% set id, status = result.node.unique_id, result.status | string %}
        {% set rule = project.rules.get(id) %}
        {% if not rule %}
            {% do checks.append(bateia._ordinary_check(result)) %}
        {% elif id in bateia._memo('checks') and status != 'error' %}
            {% do checks.extend(bateia._memo('checks')[id]) %}
        {% else %}
            {% for name in bateia._check_names(rule) %}
                {% do checks.append(bateia._check(rule, 'fail' if status == 'error' else 'skipped', {
                    'rule': name, 'detail': bateia._without_stack(result.message) if status == 'error' else none})) %}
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
    {{ return({
        'table_name': bateia._label(table) if table else project_name,
        'rule': node.name,
        'kind': 'unit_test' if unit else (test.get('test_metadata') or {}).get('name', 'singular'),
        'column_name': test.get('column_name'),
        'severity': 'fail' if blocks else 'warn',
        'critical': blocks,
        'status': status if status in ['pass', 'warn', 'fail'] else 'skipped',
        'failed_rows': none if unit else result.failures,
        'detail': modules.re.sub('\x1b[[0-9;]*m', '', result.message) | trim if result.message else none,
        'description': node.description or none,
    }) }}
{% endmacro %}


{#- Statements that add checks, and their failing rows, to the sink. -#}
{% macro _insert_checks(checks) %}
    {% set rows, failures = [], [] %}
    {% for check in checks %}
        {% set row = dict(check) %}
        {% for failure in row.pop('failures', []) %}
            {% do failures.append(dict(failure, table_name=row.table_name, rule=row.rule, column_name=row.column_name)) %}
        {% endfor %}
        {% do rows.append(row) %}
    {% endfor %}
    {{ return([bateia._insert('checks', rows), bateia._insert('failures', failures)]) }}
{% endmacro %}
