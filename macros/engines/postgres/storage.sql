{#- Holds the lease, the functions of the switch, old shapes of views, and copies of pinned lookup tables. -#}
{% macro _engine_schema() %}{{ return('bateia_engine') }}{% endmacro %}


{% macro postgres___prepare_engine(settings) %}
    {% set version, encoding = run_query("select split_part(current_setting('server_version'), ' ', 1), current_setting('server_encoding')")[0] %}
    {% if modules.re.match('[0-9]+', version)[0] | int < 14 or encoding != 'UTF8' %}
        {% do bateia._refuse('bateia needs PostgreSQL 14 or later, and a database in UTF8. This one is ' ~ version ~ ', in ' ~ encoding ~ '.') %}
    {% endif %}
    {{ return(version) }}
{% endmacro %}


{% macro postgres___keeps_row_order() %}{{ return(false) }}{% endmacro %}

{% macro postgres___has_transactions() %}{{ return(true) }}{% endmacro %}

{#- No statement waits long for a lock, and those that are only tried again, to show their error, do not wait for
    readers a second time. -#}
{% macro postgres___transaction(statements, ending) %}
    {% set patience = 'set local lock_timeout = ' ~ [(bateia._lock_wait() * 1000) | int, 1000] | max %}
    {#- A table that these statements fill has no statistics, and would be read again for every row. -#}
    {% set fresh = 'set local enable_nestloop = off' %}
    {% set again = 'set local bateia.tried_before = ' ~ bateia._literal(ending == 'rollback') %}
    {% do adapter.execute((['begin', patience, again, fresh] + bateia._fence() + statements + [ending]) | join('\n;\n')) %}
{% endmacro %}


{% macro postgres___schemas() %}{{ return(run_query('select nspname from pg_namespace') | map('first') | list) }}{% endmacro %}

{% macro postgres___tables(schema) %}
    {{ return(run_query('select relname from pg_class inner join pg_namespace as home on relnamespace = home.oid'
        ~ " where relkind in ('r', 'v') and nspname = " ~ bateia._literal(schema)) | map('first') | list) }}
{% endmacro %}

{#- The catalogue's count can be far behind, so the size of the table's file decides whether they are counted. -#}
{% macro postgres___stored_rows(node) %}
    {% set small = run_query("select 1 from pg_class where relkind = 'r' and not relhassubclass and pg_table_size(oid) < 32000000"
        ~ " and has_table_privilege(oid, 'select') and oid = to_regclass(" ~ bateia._literal(node.relation_name) ~ ')') %}
    {{ return(bateia._count(node.relation_name) if small else none) }}
{% endmacro %}


{#- Text cannot hold NUL, which a file's fault may quote. -#}
{% macro postgres___rows_from_json(json, columns) %}
    {% set typed = [] %}
    {% for name, type in columns.items() %}{% do typed.append(bateia._name(name) ~ ' ' ~ bateia._type(type)) %}{% endfor %}
    {{ return('select * from json_to_recordset(' ~ json.replace('\\u0000', '\\ufffd') ~ ') as given (' ~ typed | join(', ') ~ ')') }}
{% endmacro %}

{% macro postgres___stored_as(table) %}{{ return(table) }}{% endmacro %}

{#- Every command asks for the rows of one run. -#}
{% macro postgres___sink_views() %}
    {% set indexes = [] %}
    {% for table in ['checks', 'datasets', 'failures', 'manifests', 'nodes', 'reject_log'] %}
        {% do indexes.append('create index if not exists ' ~ table ~ '_of_run on quality.' ~ table ~ ' (run_id)') %}
    {% endfor %}
    {{ return(indexes) }}
{% endmacro %}

{% macro postgres___set_runs(values, condition) %}{{ return(bateia.duckdb___set_runs(values, condition)) }}{% endmacro %}

{% macro postgres___unrestorable(node) %}{{ return(none) }}{% endmacro %}

{% macro postgres___once(query, steps) %}{{ return(query) }}{% endmacro %}

{#- The planner guesses 200 groups for a union, and one row for a join of steps. Each of these then makes a plan that
    takes two to four times as long as sorting. They are put back, since the transaction may go on. -#}
{% macro postgres___query_unsized(sql) %}
    {% set plain, usual = [], [] %}
    {% for setting in ['jit', 'enable_hashagg', 'enable_nestloop', 'max_parallel_workers_per_gather'] %}
        {% do plain.append('set local ' ~ setting ~ ' to 0') %}
        {% do usual.append('set local ' ~ setting ~ ' to default') %}
    {% endfor %}
    {% set rows = bateia._query((plain + [sql]) | join(';\n')) %}
    {% do adapter.execute(usual | join(';\n')) %}
    {{ return(rows) }}
{% endmacro %}

{% macro postgres___refill(table, other) %}{{ return(bateia.duckdb___refill(table, other)) }}{% endmacro %}
