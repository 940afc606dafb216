{#- A table's name in the records. -#}
{% macro _label(node) %}
    {{ return(node.source_name ~ '.' ~ node.name if node.resource_type == 'source' else node.alias) }}
{% endmacro %}


{#- Where a table is built. The warehouse's own name is left out, since its file can be renamed. -#}
{% macro _place(node) %}
    {{ return([node.database if node.database != target.database, node.schema, node.alias] | select | join('.') | lower) }}
{% endmacro %}


{#- dbt's relation for a node, if it exists. -#}
{% macro _existing(node) %}
    {{ return(adapter.get_relation(node.database, node.schema, node.alias)) }}
{% endmacro %}


{#- The relation that `ref()` gives for a node: under `--defer`, that may be another target's. -#}
{% macro _relation(node) %}
    {% set deferred = node.get('defer_relation') and invocation_args_dict.get('defer') and (
        invocation_args_dict.get('favor_state') and node.get('built_with', node.unique_id) not in selected_resources
        or not bateia._existing(node)) %}
    {{ return(node.defer_relation.relation_name if deferred else node.relation_name) }}
{% endmacro %}


{#- The columns that identify a table's rows: `meta.bateia_key`, else those of its first unique rule or test. -#}
{% macro _key(node) %}
    {% set project, declared = bateia._project(), (node.config.get('meta') or {}).get('bateia_key') %}
    {% if declared %}{{ return(bateia._as_list(declared)) }}{% endif %}
    {% for rule in project.rules_on.get(node.unique_id, []) if rule.kind == 'unique' and not rule.where %}
        {{ return(rule.columns) }}
    {% endfor %}
    {% for test in project.tests_on.get(node.unique_id, []) if test.get('test_metadata') and not test.config.where %}
        {% set kind, arguments = test.test_metadata.name, test.test_metadata.kwargs %}
        {% set columns = [arguments.get('column_name')] if kind == 'unique'
            else arguments.get('combination_of_columns') if kind == 'unique_combination_of_columns' %}
        {% if columns and columns is not string and modules.re.fullmatch('((\\w+|"[^"]+"|`[^`]+`),)+', columns | join(',') ~ ',') %}
            {{ return(columns | map('trim', '"`') | list) }}
        {% endif %}
    {% endfor %}
    {{ return([]) }}
{% endmacro %}


{#- The columns that hold a table's money: `meta.bateia_amount`. -#}
{% macro _amount_columns(node) %}
    {{ return(bateia._as_list((node.config.get('meta') or {}).get('bateia_amount'))) }}
{% endmacro %}


{#- SQL for a row's money, among these columns. Null where the table declares none; otherwise a missing amount adds 0. -#}
{% macro _amount(node, columns) %}
    {% set parts = [] %}
    {% for column in bateia._spelled(bateia._amount_columns(node), columns, node.name ~ ', in bateia_amount') %}
        {% do parts.append('coalesce(' ~ bateia._name(column) ~ ', 0)') %}
    {% endfor %}
    {{ return(bateia._try_money(parts | join(' + ') or 'null')) }}
{% endmacro %}


{#- A hash of all the code that a table is built by: its own, its configuration, the macros, project vars and
    ephemeral models that it uses, and the rules that it tags by. It needs no compiling. -#}
{% macro _code_hash(node) %}
    {% set project, texts, queue = bateia._project(), [], [node] %}
    {% for each in queue %}
        {% set config = dict(each.unrendered_config, meta=none, tags=none, docs=none) %}
        {% do texts.extend([each.raw_code or each.checksum.checksum ~ bateia._contract_text(each), config | dictsort | selectattr(1) | list,
            bateia._macro_code(each.depends_on.macros)]) %}
        {% for id in project.parents[each.unique_id] if project.nodes[id].config.get('materialized') == 'ephemeral' %}
            {% do queue.append(project.nodes[id]) %}
        {% endfor %}
    {% endfor %}
    {% for rule in bateia._tag_rules(node) if project.public.get(node.unique_id) %}
        {% do texts.append([rule.name, rule.action, rule.nulls, rule.passes, rule.get('where'), bateia._waived(rule)]) %}
    {% endfor %}
    {% set code = texts | join('\n') %}
    {% for name, value in bateia._project_vars() | dictsort if "'" ~ name ~ "'" in code or '"' ~ name ~ '"' in code %}
        {% do texts.append([name, value]) %}
    {% endfor %}
    {{ return(local_md5(texts | join('\n'))) }}
{% endmacro %}
