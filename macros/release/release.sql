{#- Copies the published models into a schema of this run's own, and returns its name. Nothing reads it yet.
    The models that say what feeds them go along, for `bateia explain`. -#}
{% macro _copy_release() %}
    {% set plan, feeders = bateia._plan(), [] %}
    {% for id, node in bateia._project().nodes.items() if node.resource_type == 'model' and id in plan.needed
        and node.config.meta.get('bateia_feeds') and node.alias not in plan.published | map(attribute='alias') %}
        {% do feeders.append(node) %}
    {% endfor %}
    {% set release = bateia._release_schema(invocation_id) %}
    {% set statements = ['create schema ' ~ release] %}
    {% for node in plan.published + feeders %}
        {% do statements.append('create table ' ~ release ~ '.' ~ bateia._name(node.alias) ~ ' as select * from ' ~ node.relation_name) %}
    {% endfor %}
    {% do bateia._atomically(statements) %}
    {{ return(release) }}
{% endmacro %}


{% macro _release_schema(run_id) %}
    {{ return('release_' ~ run_id.replace('-', '')[:12]) }}
{% endmacro %}


{#- Statements that make this run's release the live one (`published`), or keep it aside (`trial`). -#}
{% macro _enter_release(release, event) %}
    {% set tables = bateia._plan().published | map(attribute='alias') | list %}
    {{ return((bateia._point_views(release, tables) if event == 'published' else [])
        + [bateia._release_event(event, invocation_id)]) }}
{% endmacro %}


{% macro _release_event(event, run_id) %}
    insert into quality.releases
    select
        coalesce(max(sequence), 0) + 1, cast({{ bateia._literal(bateia._now()) }} as timestamp), {{ bateia._literal(event) }},
        {{ bateia._literal(run_id) }}, {{ bateia._literal(bateia._release_schema(run_id)) }}
    from quality.releases
{% endmacro %}


{#- Statements that point `published` at a release. The views do not name the file, so it can be renamed. -#}
{% macro _point_views(release, tables) %}
    {{ return(adapter.dispatch('_point_views', 'bateia')(release, tables)) }}
{% endmacro %}

{% macro default___point_views(release, tables) %}
    {% set statements = [] %}
    {% for row in run_query("select distinct name from quality.datasets where role = 'output' and run_id = ("
        ~ bateia._live_run_sql() ~ ')') if row[0] not in tables %}
        {% do statements.append('drop view if exists published.' ~ bateia._name(row[0])) %}
    {% endfor %}
    {% for table in tables %}
        {% do statements.append('create or replace view published.' ~ bateia._name(table)
            ~ ' as select * from ' ~ release ~ '.' ~ bateia._name(table)) %}
    {% endfor %}
    {{ return(statements) }}
{% endmacro %}


{#- Follows every recorded switch. Only an engine with no transactions has anything left to do by then. -#}
{% macro _settle_views() %}
    {% do adapter.dispatch('_settle_views', 'bateia')() %}
{% endmacro %}

{% macro default___settle_views() %}{% endmacro %}


{% macro _live_run_sql() %}
    select max_by(run_id, sequence) from quality.releases where event in ('published', 'rolled_back')
{% endmacro %}
