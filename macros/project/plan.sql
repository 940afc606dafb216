{#- What a release is made of:
      published  the models and snapshots that opt in with `meta.bateia_publish`
      tables     the ids of those, of what is tested downstream of them, and of all that either is built from,
                 each after its parents
      tests      the ids of every test that reads any of them
      stateful   the incremental models and snapshots among them -#}
{% macro _plan() %}
    {% set plan, project = bateia._known_plan(), bateia._project() %}
    {% if plan %}{{ return(plan) }}{% endif %}

    {% set published = [] %}
    {% for node in project.nodes.values()
        if node.resource_type in ['model', 'snapshot'] and node.config.meta.get('bateia_publish') is true %}
        {% do published.append(node) %}
    {% endfor %}
    {% set ends = published | map(attribute='unique_id') | list %}
    {% set own, downstream = ends | list, bateia._reach(ends, 'children') %}
    {% for id in downstream if id.startswith('test.') and bateia._can_block(id) %}
        {% set table = bateia._tested(project.nodes[id], project.nodes) %}
        {% do ends.extend(project.parents[id] if table.unique_id not in own else project.parents[id] | select('in', downstream)) %}
    {% endfor %}
    {% set needed = bateia._reach(ends, 'parents') %}

    {#- A table joins the list, which grows while it is walked, once all its parents are in it. -#}
    {% set tables, waiting, tests, stateful = [], {}, {}, [] %}
    {% for id in needed | sort %}
        {% do waiting.update({id: project.parents[id] | length}) if project.parents[id] else tables.append(id) %}
    {% endfor %}
    {% for id in tables %}
        {% do stateful.extend([project.nodes[id]] if project.nodes[id].config.get('materialized') in ['incremental', 'snapshot'] else []) %}
        {% for child in project.children.get(id, []) %}
            {% if child.startswith('test.') %}
                {% do tests.update({child: true}) %}
            {% elif child in waiting %}
                {% do waiting.update({child: waiting[child] - 1}) %}
                {% do tables.extend([] if waiting[child] else [child]) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {% do plan.update(published=published | sort(attribute='alias'), tables=tables, tests=tests | list, stateful=stateful) %}
    {{ return(plan) }}
{% endmacro %}


{#- Whether a test can stop a build. -#}
{% macro _can_block(id) %}
    {% set project = bateia._project() %}
    {{ return(project.rules[id].can_fail if id in project.rules else project.nodes[id].config.severity | lower == 'error') }}
{% endmacro %}


{#- Whether dbt makes a relation for a node. -#}
{% macro _is_built(node) %}
    {{ return(node.resource_type not in ['source', 'test'] and node.config.materialized != 'ephemeral') }}
{% endmacro %}
