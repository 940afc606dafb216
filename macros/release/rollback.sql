{#- Points all of `published` at an earlier release, at once: `dbt run-operation bateia.rollback`.
    `run` is a run's id or the start of one. By default it is the release that the live one replaced. -#}
{% macro rollback(run=none) %}
    {% set settings = bateia._settings() %}
    {% do bateia._prepare_engine() %}
    {% do bateia._open_sink() %}
    {% set shown = run_query("select run_id from quality.releases where event in ('published', 'rolled_back')"
        ~ ' order by sequence') | map('first') | list %}
    {% if not shown %}{% do bateia._refuse('Nothing has been published yet, so there is nothing to roll back.') %}{% endif %}

    {% set wanted = bateia._rollback_target(shown, run) %}
    {% if wanted != shown[-1] %}
        {% set tables = run_query("select name from quality.datasets where role = 'output' and run_id = "
            ~ bateia._literal(wanted)) | map('first') | list %}
        {% do bateia._atomically(bateia._point_views(bateia._release_schema(wanted), tables)
            + [bateia._release_event('rolled_back', wanted)]) %}
        {% do bateia._settle_views() %}
    {% endif %}
    {% do bateia._say('`published` shows the release of run ' ~ wanted[:8] ~ '.') %}
    {% do bateia._export(settings) %}
{% endmacro %}


{#- The run to go back to, among those that `published` has shown, which come oldest first. -#}
{% macro _rollback_target(shown, run) %}
    {% set schemas, live, kept, found = bateia._schemas(), shown[-1], [], [] %}
    {% for id in shown | reverse | unique %}
        {% if id != live and bateia._release_schema(id) in schemas %}{% do kept.append(id[:8]) %}{% endif %}
        {% if run is not none and run != '' and id.startswith(run | string | lower) %}{% do found.append(id) %}{% endif %}
    {% endfor %}
    {% set choice = ' Kept: ' ~ kept | join(', ') ~ '.' if kept else ' No other release is kept.' %}

    {% if run is none %}
        {% do found.extend(shown[:shown.index(live)][-1:]) %}
        {% if not found %}{% do bateia._refuse('The live release, of run ' ~ live[:8] ~ ', was the first.' ~ choice) %}{% endif %}
    {% elif not found %}
        {% do bateia._refuse('No run that starts with "' ~ run ~ '" was ever published.' ~ choice) %}
    {% elif found | length > 1 %}
        {% do bateia._refuse(found | length ~ ' releases start with "' ~ run ~ '". Give more of the id.') %}
    {% endif %}
    {% if bateia._release_schema(found[0]) not in schemas %}
        {% do bateia._refuse('The release of run ' ~ found[0][:8] ~ ' was pruned.' ~ choice) %}
    {% endif %}
    {{ return(found[0]) }}
{% endmacro %}
