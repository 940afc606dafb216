{% macro _release_schema(run_id) %}{{ return('release_' ~ run_id.replace('-', '')[:12]) }}{% endmacro %}


{#- The events of this run's published schema, for a from clause. Format 1 knew only `published`. -#}
{% macro _events() %}
    {{ return("(select * from quality.releases where coalesce(published_schema, 'published') = "
        ~ bateia._literal(bateia._settings().published_schema) ~ ') as events') }}
{% endmacro %}


{#- The runs whose releases the published schema has shown, oldest first. The last is the live one. -#}
{% macro _shown() %}
    {{ return(bateia._records('select run_id, event from ' ~ bateia._events() ~ " where event in ('published', 'rolled_back') order by sequence")) }}
{% endmacro %}


{#- The release that was live when this run started, as `_release` gives it, or {}. Its `owner` is the run that last published. -#}
{% macro _live() %}
    {% if not bateia._known_live() %}{% do bateia._known_live().update(live=bateia._read_live()) %}{% endif %}
    {{ return(bateia._known_live().live) }}
{% endmacro %}


{% macro _read_live() %}
    {% set shown = bateia._shown() %}
    {{ return(dict(bateia._release(shown[-1].run_id), owner=(shown | selectattr('event', 'eq', 'published') | list)[-1].run_id) if shown else {}) }}
{% endmacro %}


{#- A run's release: its schema, its `outputs` by name and its `manifest` by node. One of format 1 has no manifest. -#}
{% macro _release(run_id) %}
    {% set that = ' run_id = ' ~ bateia._literal(run_id) %}
    {% set outputs = bateia._records("select * from quality.datasets where role = 'output' and" ~ that) %}
    {% set entries = bateia._records('select * from quality.manifests where' ~ that) %}
    {{ return({'run_id': run_id, 'release': bateia._release_schema(run_id),
        'outputs': dict(zip(outputs | map(attribute='name'), outputs)), 'manifest': dict(zip(entries | map(attribute='node_id'), entries))}) }}
{% endmacro %}


{% macro _release_event(event, run_id) %}
    {{ bateia._insert_into('releases', ['sequence', 'happened_at', 'event', 'run_id', 'schema_name', 'published_schema']) }}
    select
        coalesce(max(sequence), 0) + 1, cast({{ bateia._literal(bateia._now()) }} as timestamp),
        {{ bateia._literals([event, run_id, bateia._release_schema(run_id), bateia._settings().published_schema]) }}
    from quality.releases
{% endmacro %}


{#- Statements that make a run's release, which holds these tables, the live one. -#}
{% macro _switch_to(run_id, tables, event) %}
    {% set schema, release = bateia._settings().published_schema, bateia._release_schema(run_id) %}
    {% set statements = bateia._point_views(schema, release, tables, bateia._live().get('outputs', {}) | list) %}
    {% for node in bateia._plan().published if node.alias in tables and node.config.get('persist_docs') %}
        {% set view, docs = bateia._in(schema, node.alias), node.config.persist_docs %}
        {% do statements.append(bateia._comment(view, none, node.description) if docs.get('relation') and node.description) %}
        {% for name in bateia._columns(bateia._in(release, node.alias)) if docs.get('columns') %}
            {% for column in node.columns.values() if column.name | lower == name | lower and column.description %}
                {% do statements.append(bateia._comment(view, name, column.description)) %}
            {% endfor %}
        {% endfor %}
    {% endfor %}
    {{ return(statements + [bateia._release_event(event, run_id)]) }}
{% endmacro %}
