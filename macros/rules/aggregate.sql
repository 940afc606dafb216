{% test aggregate(model, column_name=none, function=none, min=none, max=none) %}
    {% do bateia._known_arguments(kwargs, ['function', 'min', 'max']) %}
    {% do bateia._choice('function', function, ['sum', 'avg', 'min', 'max', 'median', 'stddev', 'count', 'count_distinct']) %}
    {% set bounds = bateia._bounds(min, max) %}
    {% do bateia._require((max if min is none else min) is number, 'min and max must be numbers.') %}
    {% set column = bateia._column(column_name) %}
    {% set what = 'The ' ~ function ~ ' of ' ~ column_name %}
    {% set rule = bateia._declare('aggregate', kwargs, [column_name], {
        'suffix': function ~ '_aggregate', 'expects': what ~ ' must be ' ~ bounds}) %}
    {% set figure = 'count(distinct ' ~ column ~ ')' if function == 'count_distinct' else function ~ '(' ~ column ~ ')' %}
    {% set sql %}
        select cast(figure as string) as figure, {{ bateia._within('figure', min, max) }} as inside, row_count
        from (select {{ figure }} as figure, count(*) as row_count from {{ model }}) as aggregated
    {% endset %}
    {% if not bateia._measuring() %}{{ return(bateia._unmeasured(sql)) }}{% endif %}

    {% set row = run_query(sql)[0] %}
    {% if row[0] is none %}{{ return(bateia._no_figure(rule, what ~ ' is null: there are no values.')) }}{% endif %}
    {% set fields = {'total_rows': row[2] | int, 'detail': what ~ ' is ' ~ row[0] ~ '; expected ' ~ bounds ~ '.'} %}
    {#- The engine has compared exactly. A float is only fit to say by how much a limit is passed. -#}
    {% set value = row[0] | float %}
    {% set bound = min if min is not none and (max is none or value <= min) else max %}
    {% set distance = 0 if row[1] else [(value - bound) | abs | round(9), 1e-9] | max if value == value else 1e300 %}
    {{ bateia._verdict([bateia._check(rule, bateia._status(rule.limits, distance, bound | abs), fields)]) }}
{% endtest %}
