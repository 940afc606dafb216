{#- What a release is made of:
      published  the models that opt in with `meta.bateia_publish`
      needed     the ids of those, of all that they are built from, and of every test on any of them -#}
{% macro _plan() %}
    {% set plan = bateia._memo('plan') %}
    {% if not plan %}
        {% set nodes = bateia._project().nodes %}
        {% set published = [] %}
        {% for node in nodes.values() if node.resource_type == 'model' and node.config.meta.get('bateia_publish') is true %}
            {% do published.append(node) %}
        {% endfor %}

        {#- The list grows while it is walked. -#}
        {% set tables = published | map(attribute='unique_id') | list %}
        {% for id in tables %}
            {% do tables.extend(nodes[id].get('depends_on', {}).get('nodes', []) | unique | reject('in', tables) | list) %}
        {% endfor %}

        {% set tests = [] %}
        {% for id, node in nodes.items() if node.resource_type == 'test' and node.depends_on.nodes | select('in', tables) | list %}
            {% do tests.append(id) %}
        {% endfor %}
        {% do plan.update({'published': published | sort(attribute='alias'), 'needed': tables + tests}) %}
    {% endif %}
    {{ return(plan) }}
{% endmacro %}
