{#- The last statement of a model: the rows of `rows`, with every row rule evaluated in one scan.

    With `rules_of`, the rules are that public model's. A row that breaks a quarantine rule lists all that it
    broke in `_failed_rules`, and any other row in `_warnings`; the other column is null.
    Without it, the rules are this model's own, and there is only `_warnings`. -#}
{% macro tag(rows, rules_of=none) %}
    {% if not execute %}
        {% do config(meta={'bateia_rules_of': rules_of or model.name}) %}
        {{ return('select * from ' ~ rows) }}
    {% endif %}

    {#- A dbt unit test has no graph, and so no rules: it sees the business logic alone. -#}
    {% set project = bateia._project() %}
    {% set rules = project.rules_on.get(project.models.get(rules_of or model.name), []) | selectattr('passes', 'defined') | list %}
    {% if graph.get('nodes') and bateia._quarantining_seeds(model) %}
        {% do rules.append({'name': 'contract', 'action': 'quarantine', 'nulls': 'pass', 'passes': '_bad_values is null'}) %}
    {% endif %}

    {% set flags, names, rejecting, tests = [], [], [], [] %}
    {% for rule in rules | sort(attribute='name', case_sensitive=true) %}
        {% set flag = '_broke_' ~ loop.index %}
        {% do flags.append(flag) %}
        {% do tests.append(bateia._broken(rule, rows | string) ~ ' as ' ~ flag) %}
        {% do names.append('case when ' ~ flag ~ ' then ' ~ bateia._literal(rule.name) ~ ' end') %}
        {% if rule.action == 'quarantine' %}{% do rejecting.append(flag) %}{% endif %}
    {% endfor %}
    {% set any_broken, rejected = flags | join(' or ') or 'false', rejecting | join(' or ') or 'false' %}
    {% set tags = ['_warnings', '_failed_rules'] %}

    {%- set sql -%}
select
    {{ bateia._all_but(flags, maybe=tags) }},
    {%- if rules_of %}
    case when {{ rejected }} then {{ bateia._list(names) }} end as _failed_rules,
    {%- endif %}
    case
        when {{ rejected }} then null
        when {{ any_broken }} then {{ bateia._list(names) }}
        else {{ bateia._list([]) }}
    end as _warnings
from (
    select
        {{ (['*'] + tests) | join(',\n        ') }}
    from {{ adapter.dispatch('_with_lists', 'bateia')(rows, tags) }}
) as flagged
    {%- endset -%}
    {% do bateia._memo('tagged').update({model.unique_id: sql}) %}
    {{ return(sql) }}
{% endmacro %}


{#- The seeds that a model reads whose contracts set bad values aside. -#}
{% macro _quarantining_seeds(node) %}
    {% set project, seeds = bateia._project(), [] %}
    {% for id in node.depends_on.nodes if id.startswith('seed.') %}
        {% set contract = bateia._contract(project.nodes[id]) %}
        {% if contract and contract.action == 'quarantine' %}{% do seeds.append(project.nodes[id]) %}{% endif %}
    {% endfor %}
    {{ return(seeds) }}
{% endmacro %}
