{% test row_count(model, min=none, max=none) %}
    {% do bateia._known_arguments(kwargs, ['min', 'max']) %}
    {% set bounds = bateia._bounds(min, max, counts=true) %}
    {% set rule = bateia._declare('row_count', kwargs, [], {'expects': 'The number of rows must be ' ~ bounds}) %}
    {% set sql = 'select count(*) as row_count from ' ~ model %}
    {% if not bateia._measuring() %}{{ return(bateia._unmeasured(sql)) }}{% endif %}

    {% set rows = run_query(sql)[0][0] | int %}
    {{ bateia._bounded(rule, rows, min, max, bateia._figure(rows) ~ ' rows; expected ' ~ bounds ~ '.', {'total_rows': rows}) }}
{% endtest %}
