{#- Declares a rule that each row passes or breaks, and is the SQL of its test. -#}
{% macro row_rule(kind, column_name, passes, options, expects=none) %}
    {{ return(bateia._row_rule(kind, options, bateia._as_list(column_name), {'passes': passes, 'expects': expects})) }}
{% endmacro %}


{% macro _row_rule(kind, options, columns, more) %}
    {% set rule = bateia._declare(kind, options, columns, more) %}
    {% if not execute %}{{ return('') }}{% endif %}

    {% set tagger = bateia._project().tagger.get(rule.table.unique_id) %}
    {% set table = tagger or rule.table %}
    {% if tagger and tagger.unique_id in bateia._memo('tagged') %}
        {% set tags = '_warnings' if tagger.unique_id == rule.table.unique_id else 'coalesce(_failed_rules, _warnings)' %}
        {% set broken = 'array_contains(' ~ tags ~ ', ' ~ bateia._literal(rule.name) ~ ')' %}
    {% else %}
        {#- Tags from an earlier invocation may predate this rule. -#}
        {% set broken = bateia._broken(rule, table.relation_name) %}
    {% endif %}
    {% set flagged = '(select *, ' ~ broken ~ ' as _broken from ' ~ table.relation_name ~ ') as flagged' %}

    {% set status = 'fail' %}
    {% if bateia._running() %}
        {% set check = bateia._judge_rows(rule, table, flagged) %}
        {% do bateia._keep_checks([check]) %}
        {% set status = check.status %}
        {% if status == 'pass' or status == 'quarantine'
            and not bateia._exceeds(rule.limits.warn, check.failed_rows, check.total_rows) %}
            {{ return("select 'pass' as _status where 1 = 0") }}
        {% endif %}
    {% endif %}
    {{ return("select *, '" ~ status ~ "' as _status\nfrom " ~ flagged ~ '\nwhere _broken') }}
{% endmacro %}


{#- SQL that is true for the rows of `rows` that break a rule, and never null. -#}
{% macro _broken(rule, rows) %}
    {% set scope = '(' ~ rule.where ~ '\n)' if rule.where else 'true' %}
    {% set passes = rule.passes %}
    {% if rule.get('slot') == 'scope' %}
        {% set passes = passes.replace('<scope>', scope) %}
    {% elif rule.get('slot') == 'parent' %}
        {% set own = rule.parent.unique_id == rule.table.unique_id %}
        {% set passes = passes.replace('<parent>', rows if own else rule.parent.relation_name) %}
    {% endif %}
    {% set broken = 'not coalesce(' ~ passes ~ ', ' ~ bateia._literal(rule.nulls == 'pass') ~ ')' %}
    {{ return('case when ' ~ scope ~ ' then ' ~ broken ~ ' else false end' if rule.where else '(' ~ broken ~ ')') }}
{% endmacro %}


{% macro _judge_rows(rule, table, flagged) %}
    {% set counts = run_query('select count(case when _broken then 1 end), count(case when '
        ~ (rule.where or 'true') ~ '\nthen 1 end) from ' ~ flagged)[0] %}
    {% set failed, total = counts[0] | int, counts[1] | int %}
    {% set status = bateia._status(rule.limits, failed, total) %}
    {% set fields = {'failed_rows': failed, 'total_rows': total} %}
    {% if failed %}
        {% set failures = bateia._failures(rule, table, flagged) %}
        {% set limit = rule.limits.fail.text if status == 'fail' else '0' %}
        {% do fields.update({'failures': failures, 'detail':
            bateia._figure(failed) ~ ' of ' ~ bateia._figure(total) ~ ' rows (' ~ bateia._share(failed, total) ~ ')'
            ~ (', above the limit of ' ~ limit if limit != '0' else '')
            ~ '. ' ~ (rule.description or rule.expects or 'They break ' ~ rule.name).strip().rstrip('.')
            ~ '. First: ' ~ bateia._examples(failures) ~ '.'}) %}
    {% endif %}
    {% set set_aside = failed and rule.action == 'quarantine' and status != 'fail' %}
    {{ return(bateia._check(rule, 'quarantine' if set_aside else status, fields)) }}
{% endmacro %}
