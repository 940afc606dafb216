{#- Why the project, as declared, cannot keep the guarantees: one sentence for each fault. -#}
{% macro _project_faults() %}
    {{ return(bateia._publishing_faults() + bateia._routing_faults() + bateia._rule_faults() + bateia._history_faults()) }}
{% endmacro %}


{% macro _publishing_faults() %}
    {% set nodes, plan, faults = bateia._project().nodes, bateia._plan(), [] %}
    {% for id, node in nodes.items() if node.resource_type in ['model', 'seed', 'snapshot'] %}
        {% set kind, meta = node.config.materialized, node.config.meta %}
        {% if kind in ['incremental', 'snapshot'] and id in plan.needed %}
            {% do faults.append(node.name ~ ' is ' ~ ('a snapshot' if kind == 'snapshot' else 'incremental')
                ~ ", and is published or feeds a published model. It would keep a stopped build's rows, and a later"
                ~ ' build would publish them. Make it a table, or build it elsewhere and read it as a source.') %}
        {% endif %}
        {% if modules.re.fullmatch('published|quality|release_[0-9a-f]{12}', node.schema | lower) %}
            {% do faults.append(node.name ~ ' would be built in the schema ' ~ node.schema
                ~ ', which only bateia may write. Build it in another.') %}
        {% endif %}
        {% set known = ['bateia_publish', 'bateia_key', 'bateia_amount', 'bateia_amount_by', 'bateia_month', 'bateia_feeds'] %}
        {% for name in meta if name.startswith('bateia') and name not in known + ['bateia_rules_of'] %}
            {% do faults.append(node.name ~ ': ' ~ bateia._unknown('meta key', name, known)) %}
        {% endfor %}
        {% if meta.get('bateia_publish', false) is not boolean %}
            {% do faults.append(node.name ~ ': bateia_publish must be true or false.') %}
        {% elif meta.get('bateia_publish') and (kind == 'ephemeral' or node.resource_type == 'seed') %}
            {% do faults.append(node.name ~ ' cannot be published: only a model that is a table or a view can.') %}
        {% endif %}
    {% endfor %}
    {% for alias, models in plan.published | groupby('alias') if models | length > 1 %}
        {% do faults.append(models | join(' and ', attribute='name') ~ ' would both be published as ' ~ alias ~ '.') %}
    {% endfor %}
    {{ return(faults) }}
{% endmacro %}


{% macro _routing_faults() %}
    {% set project, faults = bateia._project(), [] %}
    {% for node in project.nodes.values() if node.resource_type == 'model' %}
        {% set name = node.config.meta.get('bateia_rules_of') %}
        {% set public = project.nodes.get(project.models.get(name)) %}
        {% if name and (public or node).get('version') is not none %}
            {% do faults.append(node.alias ~ ' tags rows by the rules of a model with versions, which cannot be told '
                ~ 'apart. Tag rows in a model with none, upstream of it.') %}
        {% elif name and not public %}
            {% do faults.append(node.name ~ ', in rules_of: ' ~ bateia._unknown('model', name, project.models | list)) %}
        {% elif name and node.config.materialized == 'ephemeral' %}
            {% do faults.append(node.name ~ ' tags rows, so it cannot be ephemeral. Make it a table.') %}
        {% elif name and name != node.name
            and (public.depends_on.nodes != [node.unique_id] or 'macro.bateia.kept' not in public.depends_on.macros) %}
            {% do faults.append('The whole SQL of ' ~ name ~ " must be {{ bateia.kept(ref('" ~ node.name
                ~ "')) }}, since its rules are evaluated in " ~ node.name ~ '.') %}
        {% endif %}
        {% for seed in bateia._quarantining_seeds(node) if not name or name == node.name %}
            {% do faults.append('The contract of ' ~ seed.name ~ ' sets rows aside, so ' ~ node.name
                ~ ' must select _bad_values and end in bateia.tag() with rules_of.') %}
        {% endfor %}
    {% endfor %}
    {{ return(faults) }}
{% endmacro %}


{% macro _rule_faults() %}
    {% set project, faults, seen = bateia._project(), [], [] %}
    {% for rule in project.rules.values() %}
        {% set table, tagger = rule.table, project.tagger.get(rule.table.unique_id) %}
        {% set subject = 'The rule ' ~ rule.name ~ ' on ' ~ table.name %}
        {% for name in bateia._check_names(rule) %}
            {% if (table.unique_id, name) in seen %}
                {% do faults.append('Two rules on ' ~ table.name ~ ' are called ' ~ name ~ '. Give one a `name`.') %}
            {% endif %}
            {% do seen.append((table.unique_id, name)) %}
        {% endfor %}

        {% set test = project.nodes[rule.id] %}
        {% if test.package_name != 'bateia' and not test.test_metadata.get('namespace')
            and 'macro.' ~ test.package_name ~ '.test_' ~ test.test_metadata.name not in test.depends_on.macros
            and 'test_' ~ test.test_metadata.name in bateia %}
            {% do faults.append(subject ~ ' must be written bateia.' ~ test.test_metadata.name ~ '.') %}
        {% elif rule.kind == 'contract' %}
            {% if table.resource_type != 'seed' %}{% do faults.append(subject ~ ' can only be declared on a seed.') %}{% endif %}
        {% elif (rule.action == 'quarantine' or rule.kind == 'max_quarantine_rate')
            and (not tagger or tagger.unique_id == table.unique_id) %}
            {% do faults.append(subject ~ ' needs a quarantine. Declare it on a model whose whole SQL is '
                ~ "{{ bateia.kept(ref('<name>_tagged')) }}, and end <name>_tagged in "
                ~ "{{ bateia.tag('<last CTE>', rules_of='<name>') }}.") %}
        {% elif rule.get('slot') == 'parent' and tagger
            and rule.parent.unique_id not in tagger.depends_on.nodes + [table.unique_id] %}
            {% do faults.append(subject ~ ' reads ' ~ rule.parent.name ~ '. Add this line to ' ~ tagger.original_file_path
                ~ ':\n-- depends_on: {{ ' ~ project.nodes[rule.id].test_metadata.kwargs.to.strip('{} ') ~ ' }}') %}
        {% elif rule.kind == 'volume_change' and not table.config.meta.get('bateia_publish') %}
            {% do faults.append(subject ~ ' compares with the live release, so the model must be published.') %}
        {% elif 'amount_limits' in rule and not bateia._amount_columns(table) %}
            {% do faults.append(subject ~ ' limits money, so the model needs meta.bateia_amount.') %}
        {% endif %}
        {% for node in [table, rule.parent] if node and node.config.get('materialized') == 'ephemeral' %}
            {% do faults.append(subject ~ ' cannot read the ephemeral model ' ~ node.name ~ '. Make it a view.') %}
        {% endfor %}
    {% endfor %}

    {% for id, node in project.nodes.items() if id not in project.rules
        and (node.get('test_metadata') or {}).get('namespace') == 'bateia' %}
        {% set kinds = [] %}
        {% for name in bateia if name.startswith('test_') %}{% do kinds.append(name[5:]) %}{% endfor %}
        {% do faults.append(node.original_file_path ~ ': ' ~ bateia._unknown('rule', node.test_metadata.name, kinds | sort)) %}
    {% endfor %}
    {{ return(faults) }}
{% endmacro %}
