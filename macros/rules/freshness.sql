{% test freshness(model, column_name=none, max_age=none) %}
    {% do bateia._known_arguments(kwargs, ['max_age']) %}
    {% set age = modules.re.fullmatch('([0-9]+) ?(minute|hour|day)s?', max_age | string) %}
    {% do bateia._require(age, 'give max_age in minutes, hours or days, like "24 hours".') %}
    {% set column = bateia._column(column_name) %}
    {% set rule = bateia._declare('freshness', dict({'nulls': 'fail'}, **kwargs), [column_name], {
        'expects': 'The latest ' ~ column_name ~ ' must be at most ' ~ max_age ~ ' old'}) %}
    {% set sql = 'select max(' ~ column ~ ') as latest from ' ~ model %}
    {% if not bateia._measuring() %}{{ return(bateia._unmeasured(sql)) }}{% endif %}

    {% set latest = run_query('select cast(latest as string) from (' ~ sql ~ ') as newest')[0][0] %}
    {% if latest is none %}{{ return(bateia._no_figure(rule, column_name ~ ' has no values.')) }}{% endif %}
    {% set clock = (bateia._setting('clock') or bateia._now()[:19]) | string %}
    {% set unit = {'minute': 60, 'hour': 3600, 'day': 86400}[age[2]] %}
    {% set old = (bateia._utc(clock) - bateia._utc(latest)).total_seconds() / unit %}
    {{ bateia._bounded(rule, old, none, age[1] | int, 'The latest ' ~ column_name ~ ' is ' ~ latest ~ ', '
        ~ '{:,.1f}'.format(old) ~ ' ' ~ age[2] ~ 's before ' ~ clock ~ '; expected at most ' ~ max_age ~ '.') }}
{% endtest %}


{#- A time from its text. One with no zone is taken as UTC. -#}
{% macro _utc(text) %}
    {% if not modules.re.match('[0-9]{4}-[0-9]{2}-[0-9]{2}', text) %}
        {% do bateia._bad_argument('"' ~ text ~ '" is not a date or a time.') %}
    {% endif %}
    {% set time = modules.datetime.datetime.fromisoformat(text) %}
    {{ return(time if time.tzinfo else time.replace(tzinfo=modules.pytz.utc)) }}
{% endmacro %}
