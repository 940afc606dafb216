{#- A check for each way in which this release has less than the live one. They warn, or fail under `fail_on_loss`. -#}
{% macro _loss_checks(run, manifest) %}
    {% set live, settings, now, checks = bateia._live(), bateia._settings(), {}, [] %}
    {% if not live or not var('_compare_with_live', true) %}{{ return([]) }}{% endif %}
    {% for entry in manifest.values() if entry.role == 'published' %}{% do now.update({entry.name: entry.rows | int}) %}{% endfor %}
    {% set status = 'fail' if settings.fail_on_loss and not settings.allow_shrink else 'warn' %}
    {% set advice = ' If that is right, build with --allow-shrink (BATEIA_ALLOW_SHRINK=true).' if status == 'fail' else '' %}
    {% set lost_rules = bateia._lost_rules(run, live) %}

    {% for name, before in live.outputs | dictsort %}
        {% set had, has = before.rows | int, now.get(name) %}
        {% set against = bateia._figure(had) ~ (' row' if had == 1 else ' rows') ~ ' in the live release.' %}
        {% set rule, detail = ('table_gone', 'It is no longer published. It has ' ~ against) if has is none
            else (none, none) if before.rejects_of or has * 2 >= had
            else ('table_emptied', 'It is now empty, against ' ~ against) if not has
            else ('table_shrank', 'It has lost over half its rows: ' ~ bateia._figure(has) ~ ', against ' ~ against) %}
        {% if rule %}
            {% do checks.append(bateia._finding(name, 'loss', rule, status, 'A published table must not vanish, or lose most of its rows', {
                'measured': has or 0, 'expected': had, 'unit': 'rows', 'detail': detail ~ advice})) %}
        {% endif %}
        {% if name in lost_rules %}
            {% do checks.append(bateia._finding(name, 'loss', 'rules_lost', status, 'A published table must keep its rules', {
                'measured': lost_rules[name] | length, 'expected': 0, 'unit': 'rules', 'facts': tojson({'rules': lost_rules[name]}),
                'detail': 'The live release was checked by rules that it no longer has: ' ~ bateia._few(lost_rules[name])
                    ~ '. If a model was renamed, rename it in its YAML too.' ~ advice})) %}
        {% endif %}
    {% endfor %}
    {{ return(checks) }}
{% endmacro %}


{#- For each table of the live release, by name, the checks that it passed and that are no longer declared. -#}
{% macro _lost_rules(run, live) %}
    {% set project, declared, lost = bateia._project(), {}, {} %}
    {% for check in bateia._all_checks(run) %}{% do declared.update({(check.table_name, check.rule): true}) %}{% endfor %}
    {% for table, tests in project.tests_on.items() if table %}
        {% for test in tests if test.unique_id not in run.checks %}
            {% for name in bateia._check_names(project.rules[test.unique_id]) if test.unique_id in project.rules %}
                {% do declared.update({(project.nodes[table].get('alias'), name): true}) %}
            {% else %}
                {% do declared.update({(project.nodes[table].get('alias'), test.name): true}) %}
            {% endfor %}
        {% endfor %}
    {% endfor %}
    {% set sql %}
        select distinct checks.table_name, checks.rule, checks.kind
        from quality.datasets as outputs
        inner join quality.checks as checks
            on outputs.name = checks.table_name and coalesce(outputs.built_by, outputs.run_id) = checks.run_id
        where
            outputs.run_id = {{ bateia._literal(live.run_id) }} and outputs.role = 'output'
            and checks.kind not in ('loss', 'routing', 'microbatch', 'lookup', 'unit_test', 'waiver')
        order by 1, 2
    {% endset %}
    {% for table, rule, kind in bateia._query(sql) if (table, rule) not in declared
        and not (kind == 'max_quarantine_rate' and rule.endswith('_new'))
        and not (kind == 'singular' and rule in declared | map('last')) %}
        {% do lost.setdefault(table, []).append(rule) %}
    {% endfor %}
    {{ return(lost) }}
{% endmacro %}
