{% test max_quarantine_rate(model, amount_warn_above=none, amount_fail_above=none) %}
    {% do bateia._known_arguments(kwargs, ['amount_warn_above', 'amount_fail_above']) %}
    {% do bateia._require('warn_above' in kwargs or 'fail_above' in kwargs, 'give fail_above, warn_above or both.') %}
    {% set more = {'expects': 'Few rows may be set aside'} %}
    {% if amount_warn_above is not none or amount_fail_above is not none %}
        {% do more.update({'also': ['amount'], 'amount_limits': {
            'warn': bateia._limit('amount_warn_above', amount_warn_above),
            'fail': bateia._limit('amount_fail_above', amount_fail_above)}}) %}
    {% endif %}
    {% set rule = bateia._declare('max_quarantine_rate', kwargs, [], more) %}
    {% if not execute %}{{ return('') }}{% endif %}

    {% set amount = 'abs(' ~ bateia._amount(rule.table) ~ ')' %}
    {% set sql %}
        select
            count(_failed_rules) as set_aside,
            count(*) as total,
            coalesce(sum(case when _failed_rules is not null then {{ amount }} end), 0) as set_aside_amount,
            coalesce(sum({{ amount }}), 0) as total_amount
        from {{ bateia._project().tagger[rule.table.unique_id].relation_name }}
        where {{ rule.where or 'true' }}
    {% endset %}
    {% if not bateia._measuring() %}{{ return(bateia._unmeasured(sql)) }}{% endif %}

    {% set row = run_query(sql)[0] %}
    {% set fields = {'failed_rows': row[0] | int, 'total_rows': row[1] | int} %}
    {% set checks = [bateia._cap(rule, rule.limits, fields.failed_rows, fields.total_rows, ' rows', fields)] %}
    {% if 'amount_limits' in rule %}
        {% do checks.append(bateia._cap(rule, rule.amount_limits, row[2], row[3], ' in money', dict(fields,
            rule=rule.name ~ '_amount', severity='fail' if rule.amount_limits.fail else 'warn',
            description='Little money may be set aside'))) %}
    {% endif %}
    {{ bateia._verdict(checks) }}
{% endtest %}


{% macro _cap(rule, limits, part, whole, unit, fields) %}
    {% set status = bateia._status(limits, part, whole) %}
    {{ return(bateia._check(rule, status, dict(fields, detail=bateia._figure(part) ~ ' of ' ~ bateia._figure(whole)
        ~ unit ~ ' (' ~ bateia._share(part, whole) ~ ') set aside'
        ~ ('.' if status == 'pass' else ', above the limit of ' ~ limits[status].text ~ '.')))) }}
{% endmacro %}


{#- SQL for a row's money. Null where the table declares none; otherwise a missing amount adds 0. -#}
{% macro _amount(node) %}
    {% set parts = [] %}
    {% for column in bateia._amount_columns(node) %}
        {% do parts.append('coalesce(' ~ bateia._name(column) ~ ', 0)') %}
    {% endfor %}
    {{ return('try_cast(' ~ (parts | join(' + ') or 'null') ~ ' as decimal(18, 2))') }}
{% endmacro %}
