{#- Why this run may not change its published schema, if another project or target schema publishes there. -#}
{% macro _not_owner() %}
    {% set live, settings = bateia._live(), bateia._settings() %}
    {% if not live or settings.take_over %}{{ return(none) }}{% endif %}
    {% set that = ' where run_id = ' ~ bateia._literal(live.owner) %}
    {% set owner = bateia._records('select project, target_schema from quality.runs' ~ that)[0] %}
    {% set same = (owner.target_schema or '') | lower == target.schema | lower %}
    {% if not owner.target_schema %}
        {#- Format 1 recorded only where each table was built. -#}
        {% set here, there = [], bateia._query("select distinct lower(schema_name) from quality.nodes" ~ that ~ " and kind = 'model'") %}
        {% for node in bateia._plan().published %}{% do here.append(node.schema | lower) %}{% endfor %}
        {% set same = here and not here | reject('in', there | map('first') | list) | list or target.schema | lower in there | map('first') %}
    {% endif %}
    {% if same and owner.project == project_name %}{{ return(none) }}{% endif %}
    {{ return('The schema `' ~ settings.published_schema ~ '` belongs to the project ' ~ owner.project ~ ', built in '
        ~ ('the schema ' ~ owner.target_schema if owner.target_schema else 'its own schemas') ~ ', and this is ' ~ project_name ~ ', built in ' ~ target.schema
        ~ '. To publish beside it, set published_schema (BATEIA_PUBLISHED_SCHEMA) to another name.'
        ~ ' To take it over, build once with take_over: true (BATEIA_TAKE_OVER=true).') }}
{% endmacro %}


{#- Whether a rollback holds this run's published schema. -#}
{% macro _is_held() %}
    {% set last = bateia._query('select event from quality.holds where published_schema = '
        ~ bateia._literal(bateia._settings().published_schema) ~ ' order by happened_at desc limit 1') %}
    {{ return(last | length > 0 and last[0][0] == 'held') }}
{% endmacro %}


{% macro _hold_event(event) %}
    {{ return(bateia._insert('holds', [{
        'happened_at': bateia._now(), 'published_schema': bateia._settings().published_schema, 'event': event, 'user_name': bateia._user()}])) }}
{% endmacro %}


{#- Readies the warehouse for a run or an operation, and returns the engine's version. With no settings, which is
    when they were refused, only the sink is opened. -#}
{% macro _open_warehouse(settings) %}
    {% do bateia._require_engine() %}
    {% set version = bateia._prepare_engine(settings) %}
    {% do bateia._take_turn() %}
    {% do bateia._open_sink() %}
    {% if settings %}
        {% if settings.published_schema not in bateia._schemas() | map('lower') %}
            {% do bateia._query('create schema ' ~ bateia._name(settings.published_schema)) %}
        {% endif %}
        {% do bateia._settle_views(settings.published_schema) %}
    {% endif %}
    {{ return(version) }}
{% endmacro %}
