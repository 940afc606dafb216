{#- What the project declares, read once from `graph`:
      nodes     every node and source by id
      rules     each rule by its test's id
      rules_on  the rules of each table, by the table's id
      tagger    for a table whose rows are tagged, the model that does it -#}
{% macro _project() %}
    {% set project = bateia._memo('project') %}
    {% if not project %}
        {% set nodes = dict(graph.get('nodes', {}), **graph.get('sources', {})) %}
        {% set rules, rules_on, tagger, models = {}, {}, {}, {} %}
        {% for node in nodes.values() if node.resource_type == 'model' %}
            {% do models.update({node.name: node.unique_id}) %}
        {% endfor %}
        {% for id, node in nodes.items() %}
            {% set meta = node.config.get('meta') or {} %}
            {% if 'bateia_rule' in meta %}
                {% set rule = dict(meta.bateia_rule, id=id, where=node.config.where, description=node.description,
                    table=bateia._tested(node, nodes), parent=bateia._argument_node(node, 'to', nodes)) %}
                {% do rules.update({id: rule}) %}
                {% do rules_on.setdefault(rule.table.unique_id, []).append(rule) %}
            {% elif 'bateia_rules_of' in meta %}
                {% do tagger.update({models.get(meta.bateia_rules_of): node}) %}
            {% endif %}
        {% endfor %}
        {% do project.update({'nodes': nodes, 'rules': rules, 'rules_on': rules_on, 'tagger': tagger, 'models': models}) %}
    {% endif %}
    {{ return(project) }}
{% endmacro %}


{#- The table that a test is declared on; for a singular test, the first that it reads. -#}
{% macro _tested(test, nodes) %}
    {{ return(nodes.get(test.get('attached_node')) or bateia._argument_node(test, 'model', nodes)
        or nodes.get((test.depends_on.nodes + [none])[0])) }}
{% endmacro %}


{#- The node that a test's argument names with `ref()` or `source()`. -#}
{% macro _argument_node(test, argument, nodes) %}
    {% set text = (test.get('test_metadata') or {}).get('kwargs', {}).get(argument) %}
    {% if text is not string %}{{ return(none) }}{% endif %}
    {% set names = modules.re.findall('[\'"]([^\'"]+)[\'"]', text) %}
    {% for id in test.depends_on.nodes %}
        {% set node = nodes[id] %}
        {% if ([node.source_name, node.name] == names if node.resource_type == 'source'
            else 'source(' not in text and node.name in names) %}
            {{ return(node) }}
        {% endif %}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}


{#- A table's name in the records. -#}
{% macro _label(node) %}
    {{ return(node.source_name ~ '.' ~ node.name if node.resource_type == 'source' else node.alias) }}
{% endmacro %}


{#- For a model made by `rejected()`, the public model whose rejects it holds. -#}
{% macro _rejects_of(node) %}
    {% if 'macro.bateia.rejected' not in node.get('depends_on', {}).get('macros', []) %}{{ return(none) }}{% endif %}
    {% set project = bateia._project() %}
    {% for id, tagger in project.tagger.items() if tagger.unique_id in node.depends_on.nodes %}
        {{ return(project.nodes[id]) }}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}


{#- The columns that identify a table's rows: `meta.bateia_key`, else those of its first unique rule. -#}
{% macro _key(node) %}
    {% set declared = bateia._as_list((node.config.get('meta') or {}).get('bateia_key')) %}
    {% if declared %}{{ return(declared) }}{% endif %}
    {% for rule in bateia._project().rules_on.get(node.unique_id, []) if rule.kind == 'unique' and not rule.where %}
        {{ return(rule.columns) }}
    {% endfor %}
    {{ return([]) }}
{% endmacro %}


{#- The columns that hold a table's money: `meta.bateia_amount`. -#}
{% macro _amount_columns(node) %}
    {{ return(bateia._as_list((node.config.get('meta') or {}).get('bateia_amount'))) }}
{% endmacro %}


{% macro _as_list(value) %}
    {{ return([] if value is none else [value] if value is string or value is not sequence else value | list) }}
{% endmacro %}
