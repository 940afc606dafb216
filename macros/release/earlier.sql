{#- Under `publish_built`, takes as `ready` each table that an earlier invocation built whole, by today's code, and
    after all that it reads. For any other, `unready` says why not. -#}
{% macro _add_earlier_builds(run) %}
    {% set project, builds, dead, logs = bateia._project(), bateia._last_builds(), bateia._dead_runs(), bateia._state_logs() %}
    {% set moments, restores = {}, bateia._records('select relation, run_id, ' ~ bateia._text('happened_at')
        ~ " as happened_at from quality.states where event = 'discarded'") %}
    {% for id in bateia._plan().tables %}
        {% set node, inputs = project.nodes[id], [''] %}
        {% for parent in project.parents[id] %}{% do inputs.append(moments[parent]) %}{% endfor %}
        {% set build = builds.get((node.schema | lower, node.alias | lower)) if bateia._is_built(node) else none %}
        {% set moment = 'now' if id in run.results else build.started_at if build else '' %}
        {#- A view is as new as what it reads. -#}
        {% set stored = bateia._is_built(node) and node.config.materialized != 'view' %}
        {% do moments.update({id: moment if stored else (inputs + [moment]) | max}) %}

        {% if bateia._is_built(node) and id not in run.results %}
            {% set killed = [] %}
            {% for other in dead if build and other.started_at > moment and (not other.selected or node.get('built_with', id) in fromjson(other.selected)) %}
                {% do killed.append(other.run_id[:8]) %}
            {% endfor %}
            {% set restored = build and restores | selectattr('relation', 'eq', bateia._place(node)) | selectattr('happened_at', 'gt', moment)
                | rejectattr('run_id', 'eq', build.run_id) | list %}
            {% set reason = 'has not been built' if not build or not bateia._existing(node)
                else "is tested in another target's schema under --defer" if bateia._relation(node) != node.relation_name
                else 'failed in its last build' if build.status != 'success' or build.cause == 'hook'
                else 'may have been changed by run ' ~ killed[0] ~ ', which did not finish' if killed
                else 'was built with ' ~ build.partial if build.partial
                else 'was built by other code than it has now' if build.code_hash != bateia._code_hash(node)
                else 'was built before a table that it reads' if stored and inputs | max > moment
                else 'holds what a trial, a rollback or a recovery left' if logs.get(bateia._place(node), {}).get('event') in ['trying', 'rolled_back', 'recovered']
                else 'was put back to an earlier state after its last build' if restored %}
            {% do run.unready.update({id: reason}) if reason else run.earlier.update({id: build.run_id}) %}
        {% endif %}
    {% endfor %}
    {% do run.ready.update(run.earlier) %}
{% endmacro %}


{#- The last build of each table, by its schema and name. -#}
{% macro _last_builds() %}
    {% set sql %}
        select *
        from (
            select
                lower(nodes.schema_name) as schema_name, lower(nodes.name) as name, nodes.run_id, nodes.status, nodes.code_hash,
                runs.cause, runs.partial, {{ bateia._text('runs.started_at') }} as started_at,
                row_number() over (partition by lower(nodes.schema_name), lower(nodes.name) order by runs.started_at desc) as age
            from quality.nodes as nodes
            inner join quality.runs as runs on nodes.run_id = runs.run_id
            where nodes.kind <> 'test' and nodes.status <> 'skipped' and nodes.seconds is not null
        ) as builds
        where age = 1
    {% endset %}
    {% set builds = {} %}
    {% for build in bateia._records(sql) %}{% do builds.update({(build.schema_name, build.name): build}) %}{% endfor %}
    {{ return(builds) }}
{% endmacro %}


{#- The runs that may have written this target's tables without recording which. -#}
{% macro _dead_runs() %}
    {% set sql %}
        select run_id, selected, {{ bateia._text('started_at') }} as started_at
        from quality.runs
        where
            status in ('interrupted', 'error') and command <> 'test' and coalesce(cause, '') <> 'refusal'
            and coalesce(target_schema = {{ bateia._literal(target.schema) }}, true)
            and run_id not in (select run_id from quality.nodes)
    {% endset %}
    {{ return(bateia._records(sql)) }}
{% endmacro %}
