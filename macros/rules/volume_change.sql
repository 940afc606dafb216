{% test volume_change(model, max_drop=none, max_growth=none) %}
    {% do bateia._known_arguments(kwargs, ['max_drop', 'max_growth']) %}
    {% do bateia._require(max_drop is not none or max_growth is not none, 'give max_drop, max_growth or both.') %}
    {% set drop = bateia._limit('max_drop', max_drop) %}
    {% set growth = bateia._limit('max_growth', max_growth, share=false) %}
    {% set rule = bateia._declare('volume_change', kwargs, [], {'expects': 'Against the live release, rows may '
        ~ ['drop by ' ~ drop.text if drop, 'grow by ' ~ growth.text if growth] | select | join(' and ') ~ ' at most'}) %}
    {% set sql = 'select count(*) as row_count from ' ~ model %}
    {% if not bateia._measuring() %}{{ return(bateia._unmeasured(sql)) }}{% endif %}

    {% set rows = run_query(sql)[0][0] | int %}
    {% if rule.table.alias not in bateia._schemas().get('published', []) %}
        {{ return(bateia._no_figure(rule, 'There is no live release to compare with.')) }}
    {% endif %}
    {% set live = run_query('select count(*) from published.' ~ bateia._name(rule.table.alias)
        ~ ' where ' ~ (rule.where or 'true') ~ '\n')[0][0] | int %}
    {% set allowed = rows < live and bateia._switch('allow_shrink', false) %}
    {% set limit = none if allowed else drop if rows < live else growth %}
    {% set beyond = [(rows - live) | abs - bateia._allowance(limit, live), 0] | max if limit else 0 %}
    {% set detail = bateia._figure(rows) ~ ' rows, against ' ~ bateia._figure(live) ~ ' in the live release.' %}
    {% if beyond %}
        {% set detail = detail ~ ' ' ~ rule.expects ~ '.' ~ (' If the smaller data is right, build with --allow-shrink'
            ~ ' (for plain dbt, set BATEIA_ALLOW_SHRINK=true).' if rows < live else '') %}
    {% endif %}
    {{ bateia._verdict([bateia._check(rule, bateia._status(rule.limits, beyond, live), {
        'failed_rows': beyond, 'total_rows': rows, 'detail': detail})]) }}
{% endtest %}
