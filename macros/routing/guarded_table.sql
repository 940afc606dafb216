{#- A table that keeps the rows which pass its quarantine rules, with exactly the model's own columns. Beside it,
    `<name>__tagged` holds all rows with their tags, and `<name>_rejected` those that were set aside. -#}
{% materialization guarded_table, default %}
    {% do bateia._require_engine() %}
    {% set nodes = bateia._project().nodes %}
    {% set tagged, rejected = nodes[model.unique_id ~ '.tagged'], nodes[model.unique_id ~ '.rejected'] %}
    {% set table = this.incorporate(type='table') %}
    {{ run_hooks(pre_hooks, inside_transaction=false) }}
    {{ run_hooks(pre_hooks, inside_transaction=true) }}
    {% if config.get('sql_header') %}{% do run_query(config.get('sql_header')) %}{% endif %}

    {% set own = '(\n' ~ compiled_code ~ '\n) as own' %}
    {% set columns, cells = bateia._describe(own), [] %}
    {% if '_failed_rules' in columns | map('lower') %}
        {% do bateia._refuse(model.name ~ ' is a guarded table, so it cannot have a column _failed_rules. Rename it.') %}
    {% endif %}
    {#- An enforced contract converts values, and the rules must judge what it makes of them. -#}
    {% set declared = dict(zip(model.columns | map('lower'), model.columns.values())) if config.get('contract').enforced else {} %}
    {% if declared %}{{ get_assert_columns_equivalent(compiled_code) }}{% endif %}
    {% for name in columns %}
        {% set cell, type = bateia._name(name), declared.get(name | lower, {}).get('data_type') %}
        {% do cells.append('cast(' ~ cell ~ ' as ' ~ type ~ ') as ' ~ cell if type else cell) %}
    {% endfor %}

    {% for node in [rejected, tagged] if bateia._existing(node) and '_failed_rules' not in bateia._describe(node.relation_name) %}
        {% do bateia._refuse(model.name ~ ' is a guarded table, and would replace ' ~ node.relation_name ~ ', which it did not make. Rename or drop that.') %}
    {% endfor %}
    {% for node in [model, rejected, tagged] if bateia._existing(node) %}{% do adapter.drop_relation(bateia._existing(node)) %}{% endfor %}
    {% do bateia._columns_listed().update({(model.unique_id, 'own_rows'): columns}) %}
    {% call statement('tagged') %}
        create table {{ tagged.relation_name }} as
        with own_rows as (select {{ cells | join(', ') }} from {{ own }})
        {{ bateia._tagging('own_rows', bateia._tag_rules(tagged), true) }}
    {% endcall %}
    {% call statement('rejected') %}
        create table {{ rejected.relation_name }} as
        select {{ bateia._names(columns | reject('eq', '_warnings')) }}, _failed_rules from {{ tagged.relation_name }} where _failed_rules is not null
    {% endcall %}
    {% call statement('main') %}
        {{ create_table_as(false, table, 'select ' ~ bateia._names(columns) ~ ' from ' ~ tagged.relation_name ~ ' where _failed_rules is null') }}
    {% endcall %}

    {% do create_indexes(table) %}
    {{ run_hooks(post_hooks, inside_transaction=true) }}
    {% do apply_grants(table, config.get('grants'), should_revoke=false) %}
    {% do persist_docs(table, model) %}
    {% do adapter.commit() %}
    {{ run_hooks(post_hooks, inside_transaction=false) }}
    {{ return({'relations': [table, table.incorporate(path={'identifier': tagged.alias}), table.incorporate(path={'identifier': rejected.alias})]}) }}
{% endmaterialization %}


{#- A guarded table as the three models that it stands for, by id. Two are `built_with` the one that dbt knows. -#}
{% macro _guarded_nodes(node) %}
    {% set id, nodes = node.unique_id, {} %}
    {% set after = {'nodes': [id ~ '.tagged'], 'macros': node.depends_on.macros} %}
    {% for part, suffix, meta, depends_on in [
        ('tagged', '__tagged', {'bateia_rules_of': node.name}, node.depends_on),
        ('rejected', '_rejected', {'bateia_publish': node.config.meta.get('bateia_publish') is true}, dict(after, macros=['macro.bateia.rejected'])),
    ] %}
        {% set relation = api.Relation.create(database=node.database, schema=node.schema, identifier=node.alias ~ suffix) %}
        {% set other = node.get('defer_relation') %}
        {% do nodes.update({id ~ '.' ~ part: dict(node,
            unique_id=id ~ '.' ~ part, built_with=id, name=node.name ~ suffix, alias=node.alias ~ suffix, relation_name=relation | string,
            description='', depends_on=depends_on, config=dict(node.config, materialized='table', meta=meta),
            defer_relation=other and {'relation_name': api.Relation.create(other.database, other.schema, other.alias ~ suffix) | string})}) %}
    {% endfor %}
    {{ return(dict(nodes, **{id: dict(node, depends_on=after)})) }}
{% endmacro %}
