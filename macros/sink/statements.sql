{#- A statement that adds rows to a table of the sink, by column name; or none. `run_id` is this run's unless given. -#}
{% macro _insert(table, rows) %}
    {% if not rows %}{{ return(none) }}{% endif %}
    {% set columns, whole = bateia._sink_tables()[table], [] %}
    {% for row in rows %}
        {% set values = dict.fromkeys(columns) %}
        {% for name, value in dict({'run_id': invocation_id}, **row).items() if name in columns and value is not none %}
            {% do values.update({name: value | string if columns[name] == 'text' else value}) %}
        {% endfor %}
        {% do whole.append(values) %}
    {% endfor %}
    {{ return(bateia._insert_into(table, columns) ~ bateia._rows_from_json(bateia._literal(tojson(whole)), columns)) }}
{% endmacro %}


{% macro _insert_into(table, columns) %}
    {{ return('insert into quality.' ~ bateia._holder(table) ~ ' (' ~ bateia._names(columns) ~ ') ') }}
{% endmacro %}


{#- A statement that adds again the rows that meet a condition, with some values changed. -#}
{% macro _copy_records(table, condition, changes) %}
    {% set columns, cells = bateia._sink_tables()[table], [] %}
    {% for name, type in columns.items() %}
        {% do cells.append('cast(' ~ bateia._literal(changes[name]) ~ ' as ' ~ bateia._type(type) ~ ')' if name in changes else bateia._name(name)) %}
    {% endfor %}
    {{ return(bateia._insert_into(table, columns) ~ 'select ' ~ cells | join(', ') ~ ' from quality.' ~ (bateia._holder(table) if table == 'rejects' else table) ~ ' where ' ~ condition) }}
{% endmacro %}


{% macro _this_run() %}{{ return('run_id = ' ~ bateia._literal(invocation_id)) }}{% endmacro %}


{#- Statements that add checks, and their failing rows, to the sink. -#}
{% macro _insert_checks(checks) %}
    {% set rows, failures = [], [] %}
    {% for check in checks %}
        {% do rows.append(dict({'finding': check.get('detail')}, **check)) %}
        {% for failure in check.get('failures', []) %}
            {% do failures.append(dict(failure, table_name=check.table_name, rule=check.rule, column_name=check.column_name,
                source_line=failure.get('source_line') and failure.source_line | int)) %}
        {% endfor %}
    {% endfor %}
    {{ return([bateia._insert('checks', rows), bateia._insert('failures', failures)]) }}
{% endmacro %}
