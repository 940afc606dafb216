{#- Says in dbt's log what the run found, and what became of it. -#}
{% macro _announce(run, outcome) %}
    {% set schema = bateia._settings().published_schema %}
    {% for check in bateia._all_checks(run) if check.status in ['warn', 'quarantine'] or check.status == 'fail' and not outcome.get('error') %}
        {% do bateia._say(check.status ~ ' ' ~ bateia._check_line(check)) %}
    {% endfor %}
    {% set lines = ['Run ' ~ invocation_id[:8] ~ (' also had failures' if outcome.status == 'published' else ' stopped') ~ ':\n' ~ outcome.error
        if outcome.get('error'), outcome.get('note')] | select | list %}
    {% if outcome.status == 'published' %}
        {% set count = outcome.tables | length %}
        {% do bateia._say((['Published ' ~ count ~ (' table' if count == 1 else ' tables') ~ (' in `' ~ schema ~ '`' if schema != 'published' else '')
            ~ ' as run ' ~ invocation_id[:8] ~ '.'] + lines) | join('\n')) %}
    {% else %}
        {% do bateia._say('Not published; the schema `' ~ schema ~ '` is as it was. ' ~ lines | join('\n')) %}
    {% endif %}
{% endmacro %}
