{#- Makes the checks of these tests again, once the release's rows are frozen. A table can change after its test: a
    view reads a live source or calls random(), or a hook writes to it. The record keeps the second verdict. -#}
{% macro _confirm(run, tests) %}
    {% set project, by_table = bateia._project(), {} %}
    {% for id in tests %}
        {% set rule = bateia._rules_run().get(id) %}
        {% do bateia._doing('confirm ' ~ project.nodes[id].name ~ ' on the rows to be published') %}
        {% if rule and 'passes' in rule %}
            {% do by_table.setdefault(rule.table.unique_id, []).append(rule) %}
        {% elif rule %}
            {% do run.checks.update({id: bateia._measure(rule)}) %}
        {% elif id not in project.rules %}
            {% do run.checks[id][0].update(bateia._test_again(run.results[id].node)) %}
        {% endif %}
    {% endfor %}
    {% for rules in by_table.values() %}
        {% do bateia._doing('confirm the rules of ' ~ rules[0].table.name ~ ' on the rows to be published') %}
        {% do run.checks.update(bateia._judge_rows(rules)) %}
    {% endfor %}
{% endmacro %}


{#- What an ordinary test finds now. One that names none of its tables did its work while it compiled. -#}
{% macro _test_again(test) %}
    {% set project, config, named = bateia._project(), test.config, [] %}
    {% for id in bateia._reach([test.unique_id], 'parents') if project.nodes[id].relation_name and id != test.unique_id
        and project.nodes[id].relation_name in test.compiled_code %}
        {% do named.append(id) %}
    {% endfor %}
    {% if not named %}{{ return({}) }}{% endif %}

    {% set failed, warns, errs = bateia._query(get_test_sql(test.compiled_code, config.fail_calc, config.warn_if, config.error_if, config.limit))[0] %}
    {% set errs = errs and config.severity | lower == 'error' %}
    {% set status = 'fail' if errs or warns and flags.WARN_ERROR else 'warn' if warns else 'pass' %}
    {% set failed = 0 if status == 'pass' else failed | int %}
    {% set found = {'status': status, 'failed_rows': failed, 'measured': failed, 'detail': none if status == 'pass' else
        'Got ' ~ failed ~ (' result' if failed == 1 else ' results') ~ ', configured to '
        ~ ('fail if ' ~ config.error_if if errs else 'warn if ' ~ config.warn_if)} %}
    {{ return(dict(found, critical=true) if status == 'fail' else found) }}
{% endmacro %}
