{#- What the report needs of a node's YAML, as JSON: some of its meta, and its columns' descriptions. -#}
{% macro _declared(node) %}
    {% set meta, columns = {}, {} %}
    {% for key in ['amount', 'currency', 'follows', 'ledger', 'month', 'panels'] if 'bateia_' ~ key in node.config.meta %}
        {% do meta.update({'bateia_' ~ key: bateia._json_ready(node.config.meta['bateia_' ~ key])}) %}
    {% endfor %}
    {% for name, column in node.get('columns', {}).items() if column.description %}
        {% do columns.update({bateia._unquoted(name) | lower: column.description}) %}
    {% endfor %}
    {{ return(tojson({'meta': meta, 'columns': columns})) }}
{% endmacro %}


{#- YAML has dates, and JSON has none. -#}
{% macro _json_ready(value) %}
    {% if value is none or value is number %}{{ return(value) }}{% endif %}
    {% if value is string or value is not iterable %}{{ return(value | string) }}{% endif %}
    {% set items = [] %}
    {% for item in (value.values() if value is mapping else value) %}{% do items.append(bateia._json_ready(item)) %}{% endfor %}
    {{ return(dict(zip(value | map('string'), items)) if value is mapping else items) }}
{% endmacro %}
