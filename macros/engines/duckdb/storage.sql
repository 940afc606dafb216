{% macro duckdb___prepare_engine(settings) %}
    {% if target.database | lower in [settings.get('published_schema'), 'quality', bateia._store()] %}
        {% do bateia._refuse('A warehouse file named "' ~ target.database
            ~ '" cannot be told from the schema of that name. Give the file another name.') %}
    {% endif %}
    {% if (target.path or '').endswith('.spark.duckdb') %}
        {% do bateia._refuse("A file named *.spark.duckdb mirrors Spark's records, and would be replaced. Give DuckDB another.") %}
    {% endif %}
    {% if settings.get('memory_limit') %}
        {% do run_query('set memory_limit = ' ~ bateia._literal(settings.memory_limit)) %}
    {% endif %}
    {{ return(run_query('select version()')[0][0].lstrip('v')) }}
{% endmacro %}


{% macro duckdb___take_turn() %}{% endmacro %}

{% macro duckdb___end_turn() %}{% endmacro %}

{% macro duckdb___has_transactions() %}{{ return(true) }}{% endmacro %}

{% macro duckdb___transaction(statements, ending) %}
    {% do adapter.execute('begin;\n' ~ statements | join('\n;\n') ~ '\n;\n' ~ ending) %}
{% endmacro %}


{% macro duckdb___schemas() %}
    {{ return(run_query('select schema_name from duckdb_schemas() where database_name = current_database()') | map('first') | list) }}
{% endmacro %}

{% macro duckdb___tables(schema) %}
    {{ return(run_query('select table_name from information_schema.tables where table_catalog = current_database()'
        ~ ' and lower(table_schema) = ' ~ bateia._literal(schema)) | map('first') | list) }}
{% endmacro %}

{% macro duckdb___describe(rows) %}
    {% set found = adapter.execute('describe select * from ' ~ rows, fetch=true)[1] %}
    {{ return(dict(zip(found | map('first'), found | map(attribute=1) | map('lower')))) }}
{% endmacro %}

{% macro duckdb___stored_rows(node) %}
    {% if 'external_location' in dict(node.source_meta, **dict(node.meta, **node.config.get('meta', {}))) %}{{ return(none) }}{% endif %}
    {% set found = run_query("select estimated_size from duckdb_tables() where lower(concat_ws('.', database_name, schema_name, table_name)) = "
        ~ bateia._literal([node.database, node.schema, node.identifier] | join('.') | lower)) %}
    {{ return(found[0][0] if found else none) }}
{% endmacro %}


{% macro duckdb___rows_from_json(json, columns) %}
    {{ return('select unnest(from_json_strict(' ~ json ~ ', ' ~ bateia._literal(tojson([columns])) ~ '), recursive := true)') }}
{% endmacro %}

{% macro duckdb___stored_as(table) %}{{ return(table) }}{% endmacro %}

{% macro duckdb___sink_views() %}{{ return([]) }}{% endmacro %}

{% macro duckdb___set_runs(values, condition) %}
    {% set changes = [] %}
    {% for name, value in values.items() %}{% do changes.append(bateia._name(name) ~ ' = ' ~ bateia._literal(value)) %}{% endfor %}
    {{ return('update quality.runs set ' ~ changes | join(', ') ~ ' where ' ~ condition) }}
{% endmacro %}

{% macro duckdb___unrestorable(node) %}{{ return(none) }}{% endmacro %}

{% macro duckdb___keeps_row_order() %}{{ return(true) }}{% endmacro %}

{% macro duckdb___once(query, steps) %}{{ return(query) }}{% endmacro %}

{% macro duckdb___query_unsized(sql) %}{{ return(bateia._query(sql)) }}{% endmacro %}

{% macro duckdb___refill(table, other) %}
    {{ return(['delete from ' ~ table, 'insert into ' ~ table ~ ' select * from ' ~ other]) }}
{% endmacro %}


{#- The views do not name the file, so it can be renamed. -#}
{% macro duckdb___point_views(schema, release, tables, before) %}
    {% set statements = [] %}
    {% for table in before if table not in tables %}
        {% do statements.append('drop view if exists ' ~ bateia._in(schema, table)) %}
    {% endfor %}
    {% for table in tables %}
        {% do statements.append('create or replace view ' ~ bateia._in(schema, table) ~ ' as select * from ' ~ bateia._in(release, table)) %}
    {% endfor %}
    {{ return(statements) }}
{% endmacro %}

{% macro duckdb___settle_views(schema) %}{% endmacro %}

{% macro duckdb___comment(view, column, text) %}
    {{ return('comment on ' ~ ('column ' ~ view ~ '.' ~ bateia._name(column) if column else 'view ' ~ view)
        ~ ' is ' ~ bateia._literal(text)) }}
{% endmacro %}
