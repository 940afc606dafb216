{#- A statement that adds rows to a table of the sink. A missing column is null; `run_id` is this run's. -#}
{% macro _insert(table, rows) %}
    {% set columns = bateia._sink_tables()[table] %}
    {% set whole = [] %}
    {% for row in rows %}
        {% do whole.append(dict(dict.fromkeys(columns), **dict({'run_id': invocation_id}, **row))) %}
    {% endfor %}
    {{ return('insert into quality.' ~ bateia._stored_as(table) ~ ' ' ~ bateia._rows_from_json(tojson(whole), columns)) }}
{% endmacro %}


{#- A statement that sets columns of the runs that meet a condition; by default, of this run. -#}
{% macro _update_runs(values, condition=none) %}
    {% set condition = condition or 'run_id = ' ~ bateia._literal(invocation_id) %}
    {{ return(adapter.dispatch('_update_runs', 'bateia')(values, condition)) }}
{% endmacro %}

{% macro default___update_runs(values, condition) %}
    {% set changes = [] %}
    {% for name, value in values.items() %}{% do changes.append(name ~ ' = ' ~ bateia._literal(value)) %}{% endfor %}
    {{ return('update quality.runs set ' ~ changes | join(', ') ~ ' where ' ~ condition) }}
{% endmacro %}


{#- A statement that keeps the rows that a tagged model set aside in this run. -#}
{% macro _insert_rejects(table, tagger) %}
    insert into quality.rejects
    select
        {{ bateia._literal(invocation_id) }},
        {{ bateia._literal(table.alias) }},
        {{ bateia.join_list('_failed_rules', ',') }},
        {{ bateia._amount(table) }},
        {{ bateia._row_identity(bateia._columns(tagger.relation_name), bateia._key(table)) }}
    from {{ tagger.relation_name }}
    where _failed_rules is not null
{% endmacro %}
