{#- What is wrong with the `meta` that `bateia diff` and `bateia explain` read: one sentence for each fault. -#}
{% macro _history_faults() %}
    {% set published, faults = bateia._plan().published | map(attribute='name') | list, [] %}
    {% for node in bateia._project().nodes.values() if node.resource_type == 'model' %}
        {% set feeds = node.config.meta.get('bateia_feeds') %}
        {% if bateia._as_list(node.config.meta.get('bateia_month')) | length > 2 %}
            {% do faults.append(node.name ~ ': bateia_month must be one date column, or a year and a month column.') %}
        {% endif %}
        {% if feeds is none %}
        {% elif feeds is not mapping or not feeds.get('tables') or feeds | reject('in', ['tables', 'filtered_on']) | list %}
            {% do faults.append(node.name ~ ': bateia_feeds must be like {tables: [sales_monthly], filtered_on: [status]}.') %}
        {% elif node.config.materialized == 'ephemeral' %}
            {% do faults.append(node.name ~ ' has bateia_feeds, so it cannot be ephemeral. Make it a view.') %}
        {% else %}
            {% for name in bateia._as_list(feeds.tables) if name not in published %}
                {% do faults.append(node.name ~ ', in bateia_feeds: ' ~ bateia._unknown('published model', name, published)) %}
            {% endfor %}
        {% endif %}
    {% endfor %}
    {{ return(faults) }}
{% endmacro %}
