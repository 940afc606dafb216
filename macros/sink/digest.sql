{#- A query for a table's `row_count` and `digest`: the same for the same rows in any order, on any engine.
    It covers `_failed_rules` and the columns with no leading underscore, or all of them with `whole`. -#}
{% macro _digest(relation, columns, whole=false) %}
    {% set names, cells = [], [] %}
    {% for name in columns | sort if whole or not name.startswith('_') or name == '_failed_rules' %}
        {% do names.append(name) %}
        {% do cells.append('coalesce(' ~ bateia._cell_text(bateia._name(name), columns[name]) ~ ", '~')") %}
    {% endfor %}
    {% set text = "concat_ws('|', " ~ (cells | join(', ') or "''") ~ ')' %}
    select
        row_count,
        md5(concat_ws(' ', {{ bateia._literal(names | join(',')) }}, cast(row_count as string), nullif(total, ''))) as digest
    from ({{ bateia._hash_total(text, relation) }}) as summed
{% endmacro %}


{#- A value as text that no other value or pair of values shares: free text is prefixed with its length. -#}
{% macro _cell_text(column, type) %}
    {% if type in ['varchar[]', 'array<string>'] %}
        {% set text = bateia.join_list(column, ',') %}
    {% elif type in ['varchar', 'string'] %}
        {% set text = column %}
    {% else %}
        {{ return(adapter.dispatch('_plain_text', 'bateia')(column, type)) }}
    {% endif %}
    {{ return('cast(length(' ~ text ~ ") as string) || ':' || " ~ text) }}
{% endmacro %}

{#- Engines print a double differently, so its bits stand for it, with one zero and one NaN. -#}
{% macro default___plain_text(column, type) %}
    {% if type in ['double', 'float'] %}
        {{ return('case when isnan(' ~ column ~ ") then '9221120237041090560' else cast(cast(cast(cast(" ~ column
            ~ ' as double) + 0 as bit) as bigint) as string) end') }}
    {% endif %}
    {% set instant = type == 'timestamp with time zone' %}
    {{ return('cast(' ~ ('epoch_us(' ~ column ~ ')' if instant else column) ~ ' as string)') }}
{% endmacro %}
