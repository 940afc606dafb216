{% test aggregate(model, column_name=none, function=none, min=none, max=none) %}
    {% do bateia._known_arguments(kwargs, ['function', 'min', 'max']) %}
    {% do bateia._choice('function', function, ['sum', 'avg', 'min', 'max', 'median', 'stddev', 'count', 'count_distinct']) %}
    {% set words = bateia._bounds(min, max) %}
    {% do bateia._require((max if min is none else min) is number, 'min and max must be numbers.') %}
    {% set column, what = bateia._column(column_name), 'The ' ~ function ~ ' of ' ~ column_name %}
    {{ bateia._table_rule('aggregate', kwargs, [column_name], dict(
        {} if function.startswith('count') else {'sorts': ['a number', 'a boolean']},
        figure='count(distinct ' ~ column ~ ')' if function == 'count_distinct' else function ~ '(' ~ column ~ ')',
        min=min, max=max, what=what, words=words, suffix=function ~ '_aggregate', expects=what ~ ' must be ' ~ words)) }}
{% endtest %}


{% macro _measure_aggregate(rule, rows) %}
    {% set sql %}
        select {{ bateia._text('figure') }} as figure_text, {{ bateia._within('figure', rule.min, rule.max) }} as inside, row_count
        from (select {{ rule.figure }} as figure, count(*) as row_count from {{ rows }}) as aggregated
    {% endset %}
    {% set figure, inside, count = bateia._query(sql)[0] %}
    {% if figure is none %}{{ return(bateia._no_figure(rule, rule.what ~ ' is null: there are no values.')) }}{% endif %}

    {#- The engine has compared exactly. A float is only fit to say by how much a limit is passed. -#}
    {% set value = figure | float %}
    {% set bound = rule.min if rule.min is not none and (rule.max is none or value <= rule.min) else rule.max %}
    {% set distance = 1e300 if not bateia._is_finite(figure) else 0 if inside else [(value - bound) | abs | round(9), 1e-9] | max %}
    {{ return([bateia._check(rule, bateia._status(rule.limits, distance, bound | abs), {
        'total_rows': count | int, 'measured': figure, 'expected': bound,
        'detail': rule.what ~ ' is ' ~ figure ~ '; expected ' ~ rule.words ~ '.'})]) }}
{% endmacro %}
