{#- What the project declares, read once from `graph`. All are by id, and leave out what dbt disabled:
      nodes       every model, seed, snapshot, source and test; `models` has the ids by name
      parents     what each node reads, and `children` what reads it
      rules       each rule, by its test; `rules_on` lists those of a table
      tests_on    the tests that are declared on a table
      tagger      for a table whose rows are tagged, the model that does it; `public` is the reverse
      rejects_of  for a table of rejects, the table that they were set aside from -#}
{% macro _project() %}
    {% set project = bateia._known_project() %}
    {% if project %}{{ return(project) }}{% endif %}

    {% set nodes, models, parents, children = {}, {}, {}, {} %}
    {% for id, node in dict(graph.get('nodes', {}), **graph.get('sources', {})).items()
        if node.config.enabled and node.resource_type in ['model', 'seed', 'snapshot', 'source', 'test'] %}
        {% do nodes.update(bateia._guarded_nodes(node) if node.config.get('materialized') == 'guarded_table' else {id: node}) %}
        {% do models.update({node.name: id} if node.resource_type == 'model' else {}) %}
    {% endfor %}

    {% set rules, rules_on, tests_on, tagger, public, rejects_of = {}, {}, {}, {}, {}, {} %}
    {% for id, node in nodes.items() %}
        {% set meta = node.config.get('meta') or {} %}
        {% do parents.update({id: node.get('depends_on', {}).get('nodes', []) | unique | select('in', nodes) | list}) %}
        {% for parent in parents[id] %}{% do children.setdefault(parent, []).append(id) %}{% endfor %}
        {% if node.resource_type == 'test' %}
            {% set table = bateia._tested(node, nodes) %}
            {% do tests_on.setdefault(table and table.unique_id, []).append(node) %}
            {% if 'bateia_rule' in meta %}
                {% do rules.update({id: dict(meta.bateia_rule, id=id, where=node.config.where or none, description=node.description,
                    table=table, parent=bateia._argument_node(node, 'to', nodes) if 'to' in node.test_metadata.kwargs else none)}) %}
                {% do rules_on.setdefault(table.unique_id, []).append(rules[id]) %}
            {% endif %}
        {% elif 'bateia_rules_of' in meta %}
            {% set own = node.get('built_with') or models.get(meta.bateia_rules_of) %}
            {% do tagger.update({own: node}) %}
            {% do public.update({id: nodes.get(own)}) %}
        {% endif %}
    {% endfor %}
    {% for id, table in public.items() if table %}
        {% for child in children.get(id, []) if 'macro.bateia.rejected' in nodes[child].depends_on.macros %}
            {% do rejects_of.setdefault(child, table) %}
        {% endfor %}
    {% endfor %}
    {% do project.update(nodes=nodes, models=models, parents=parents, children=children, rules=rules, rules_on=rules_on,
        tests_on=tests_on, tagger=tagger, public=public, rejects_of=rejects_of) %}
    {{ return(project) }}
{% endmacro %}


{#- These ids, and all that they lead to through `parents` or `children`, as the keys of a dictionary. -#}
{% macro _reach(ids, direction) %}
    {% set edges, queue, seen = bateia._project()[direction], ids | list, {} %}
    {% for id in queue if id not in seen %}
        {% do seen.update({id: true}) %}
        {% do queue.extend(edges.get(id, [])) %}
    {% endfor %}
    {{ return(seen) }}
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
    {% for id in test.depends_on.nodes if id in nodes %}
        {% set node = nodes[id] %}
        {% if ([node.source_name, node.name] == names if node.resource_type == 'source'
            else 'source(' not in text and node.name in names) %}
            {{ return(node) }}
        {% endif %}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}
