{#- Declares a rule on a whole table, and is the SQL of its test. The macro `_measure_<kind>(rule, rows)` gives its
    checks. A table that --empty or --sample has cut would be judged wrongly, unless the rule is `always` right. -#}
{% macro _table_rule(kind, options, columns, more, always=false) %}
    {% set rule = bateia._declare(kind, options, columns, more) %}
    {% if not execute %}{{ return('') }}{% endif %}
    {% if not bateia._running() or bateia._partial_data_flag() and not always %}
        {{ return(bateia._unmeasured('select 1 as one from ' ~ bateia._scoped_rows(rule))) }}
    {% endif %}
    {{ return(bateia._verdict(bateia._measure(rule), rule)) }}
{% endmacro %}


{% macro _measure(rule) %}
    {% do bateia._require_fit(rule, bateia._relation(rule.table)) %}
    {{ return(bateia._mask_figures(rule, bateia['_measure_' ~ rule.kind](rule, bateia._scoped_rows(rule)))) }}
{% endmacro %}


{% macro _scoped_rows(rule) %}
    {% set relation = bateia._relation(rule.table) %}
    {{ return('(select * from ' ~ relation ~ ' where ' ~ bateia._scope(rule) ~ ') as scoped' if rule.where else relation) }}
{% endmacro %}


{#- The check on a figure that must lie within bounds. Limits apply to its distance from the nearer one. -#}
{% macro _bounded(rule, figure, min, max, fields) %}
    {% set bound = min if min is not none and figure < min else max if max is not none and figure > max else figure %}
    {% set status = bateia._status(rule.limits, (figure - bound) | abs, bound | abs) %}
    {{ return([bateia._check(rule, status, dict({'measured': figure, 'expected': bound}, **fields))]) }}
{% endmacro %}


{#- The check on a figure that does not exist, by the rule's null policy. -#}
{% macro _no_figure(rule, detail) %}
    {{ return([bateia._check(rule, rule.action if rule.nulls == 'fail' else 'pass', {'detail': detail})]) }}
{% endmacro %}
