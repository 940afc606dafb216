{% test max_quarantine_rate(model, amount_warn_above=none, amount_fail_above=none) %}
    {% do bateia._known_arguments(kwargs, ['amount_warn_above', 'amount_fail_above']) %}
    {% do bateia._require('warn_above' in kwargs or 'fail_above' in kwargs, 'give fail_above, warn_above or both.') %}
    {% set more = {'expects': 'Few rows may be set aside'} %}
    {% if amount_warn_above is not none or amount_fail_above is not none %}
        {% do more.update({'also': ['amount'], 'amount_limits': {
            'warn': bateia._limit('amount_warn_above', amount_warn_above),
            'fail': bateia._limit('amount_fail_above', amount_fail_above)}}) %}
    {% endif %}
    {{ bateia._table_rule('max_quarantine_rate', kwargs, [], more) }}
{% endtest %}


{#- A long history would dilute a bad batch, so there the rows that the live release lacks are also judged alone. -#}
{% macro _measure_max_quarantine_rate(rule, rows) %}
    {% set tagged, earlier = bateia._judged_relation(rule), bateia._earlier_rows(rule.table) %}
    {% set columns = bateia._columns(tagged) %}
    {% set amount = 'abs(' ~ bateia._amount(rule.table, columns) ~ ')' %}
    {% set aside = 'case when _failed_rules is null then 0 else 1 end' %}
    {% set scoped = ' from ' ~ tagged ~ ' where ' ~ bateia._scope(rule) %}
    {% set checks = bateia._caps(rule, '', 'select 1 as copies, ' ~ aside ~ ' as set_aside, ' ~ amount ~ ' as amount' ~ scoped) %}
    {% if not earlier %}{{ return(checks) }}{% endif %}

    {% set row = bateia._row_hash(bateia._data_columns(columns, bateia._columns(earlier))) %}
    {% set new_rows %}
        select sum(copy) as copies, least(sum(copy), greatest(sum(aside), 0)) as set_aside, max(amount) as amount
        from (
            select {{ row }} as row_hash, 1 as copy, {{ aside }} as aside, {{ amount }} as amount {{ scoped }}
            union all
            select {{ row }}, -1, -{{ aside }}, null from {{ earlier }}
        ) as sides
        group by row_hash
        having sum(copy) > 0
    {% endset %}
    {{ return(checks + bateia._caps(rule, 'new', new_rows)) }}
{% endmacro %}


{#- The checks on rows and on money, from a query for `copies` of rows, how many are `set_aside`, and the `amount` of one. -#}
{% macro _caps(rule, scope, query) %}
    {% set aside, total, aside_amount, total_amount = bateia._query('select coalesce(sum(set_aside), 0) as a, coalesce(sum(copies), 0) as b,'
        ~ ' coalesce(sum(cast(set_aside as bigint) * amount), 0) as c, coalesce(sum(cast(copies as bigint) * amount), 0) as d'
        ~ ' from (' ~ query ~ ') as counted')[0] %}
    {% set ending, fields = '_' ~ scope if scope else '', {'failed_rows': aside | int, 'total_rows': total | int} %}
    {% set checks = [bateia._cap(rule, rule.limits, aside | int, total | int, [scope, 'rows'] | select | join(' '),
        dict(fields, rule=rule.name ~ ending, unit='rows'))] %}
    {% if 'amount_limits' in rule %}
        {% do checks.append(bateia._cap(rule, rule.amount_limits, aside_amount, total_amount, ['in', scope, 'money'] | select | join(' '),
            dict(fields, rule=rule.name ~ '_amount' ~ ending, unit='money', severity='fail' if rule.amount_limits.fail else 'warn',
                description='Little money may be set aside'))) %}
    {% endif %}
    {{ return(checks) }}
{% endmacro %}


{% macro _cap(rule, limits, part, whole, unit, fields) %}
    {% set status = bateia._status(limits, part, whole) %}
    {{ return(bateia._check(dict(rule, limits=limits), status, dict(fields, measured=part, expected=0,
        detail=bateia._figure(part) ~ ' of ' ~ bateia._figure(whole) ~ ' ' ~ unit ~ ' (' ~ bateia._share(part, whole) ~ ') set aside'
            ~ ('.' if status == 'pass' else ', above the limit of ' ~ limits[status].text ~ '.')))) }}
{% endmacro %}
