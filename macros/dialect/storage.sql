{#- Fragments about tables and schemas that differ between engines. The defaults are DuckDB's. -#}

{#- Runs the statements, all or none. -#}
{% macro _atomically(statements) %}
    {% do adapter.dispatch('_atomically', 'bateia')(statements) %}
{% endmacro %}

{% macro default___atomically(statements) %}
    {% do run_query('begin;\n' ~ statements | join(';\n') ~ ';\ncommit') %}
{% endmacro %}


{#- A select over a JSON array of objects, with the given columns and types. -#}
{% macro _rows_from_json(json, columns) %}
    {{ return(adapter.dispatch('_rows_from_json', 'bateia')(bateia._literal(json), columns)) }}
{% endmacro %}

{% macro default___rows_from_json(json, columns) %}
    {{ return('select unnest(from_json_strict(' ~ json ~ ', ' ~ bateia._literal(tojson([columns]))
        ~ '), recursive := true)') }}
{% endmacro %}


{#- The schemas of the warehouse, each with the names of its views. -#}
{% macro _schemas() %}
    {{ return(adapter.dispatch('_schemas', 'bateia')()) }}
{% endmacro %}

{% macro default___schemas() %}
    {% set found = {} %}
    {% for row in run_query('
        select s.schema_name, v.view_name
        from duckdb_schemas() as s left join duckdb_views() as v on s.oid = v.schema_oid
        where s.database_name = current_database()') %}
        {% do found.setdefault(row[0], []).extend([row[1]] if row[1] else []) %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}


{#- A relation's columns and their types, in order. -#}
{% macro _columns(relation) %}
    {% set known = bateia._memo('columns') %}
    {% if relation | string not in known %}
        {% set columns = {} %}
        {% for row in run_query('describe select * from ' ~ relation) %}
            {% do columns.update({row[0]: row[1] | lower}) %}
        {% endfor %}
        {% do known.update({relation | string: columns}) %}
    {% endif %}
    {{ return(known[relation | string]) }}
{% endmacro %}


{#- Readies the engine for a run, and returns its version. -#}
{% macro _prepare_engine() %}
    {{ return(adapter.dispatch('_prepare_engine', 'bateia')()) }}
{% endmacro %}

{% macro default___prepare_engine() %}
    {% if target.database | lower in ['published', 'quality'] %}
        {% do bateia._refuse('A warehouse file named "' ~ target.database
            ~ '" cannot be told from the schema of that name. Give the file another name.') %}
    {% endif %}
    {% if (target.path or '').endswith('.spark.duckdb') %}
        {% do bateia._refuse("A file named *.spark.duckdb mirrors Spark's records, and would be replaced. Give DuckDB another.") %}
    {% endif %}
    {% if bateia._setting('memory_limit') %}
        {% do run_query('set memory_limit = ' ~ bateia._literal(bateia._setting('memory_limit') | string)) %}
    {% endif %}
    {{ return(run_query('select version()')[0][0].lstrip('v')) }}
{% endmacro %}
