{#- Spark's side of dialect/storage.sql and sink/. -#}

{#- Spark has no transactions. Each statement here is whole or absent, and callers order them so that a crash
    between two harms nothing. -#}
{% macro spark___atomically(statements) %}
    {% for statement in statements %}{% do adapter.execute(statement) %}{% endfor %}
{% endmacro %}


{#- Values are read as text and then cast, so that one that does not fit is an error. -#}
{% macro spark___rows_from_json(json, columns) %}
    {% set values = [] %}
    {% for name, type in columns.items() %}
        {% do values.append('cast(item[' ~ bateia._literal(name) ~ '] as ' ~ type ~ ')') %}
    {% endfor %}
    {{ return('select ' ~ values | join(', ') ~ ' from explode(from_json(' ~ json
        ~ ", 'array<map<string, string>>', map('mode', 'FAILFAST'))) as items (item)") }}
{% endmacro %}


{% macro spark___schemas() %}
    {% set found = {} %}
    {% for row in run_query('show schemas') %}{% do found.update({row[0]: []}) %}{% endfor %}
    {% for row in (run_query('show views in published') if 'published' in found else []) if not row[2] %}
        {% do found.published.append(row[1]) %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}


{% macro spark___prepare_engine() %}
    {% if adapter.config.credentials.method != 'session' %}
        {% do bateia._refuse('On Spark, the profile needs `method: session`. To reach a cluster, set SPARK_REMOTE.') %}
    {% endif %}
    {#- Without ANSI mode, a number that overflows or a failed cast is a silent null. dbt-spark turns it off before
        every statement, whatever the profile says. -#}
    {% do adapter.config.credentials.server_side_parameters.update({'spark.sql.ansi.enabled': 'true'}) %}
    {% if run_query('set spark.sql.ansi.enabled')[0][1] | string | lower != 'true' %}
        {% do bateia._refuse('This version of dbt-spark keeps ANSI mode off, so overflows would go unseen. Use dbt-spark 1.11.') %}
    {% endif %}
    {% for setting in [
        'spark.sql.timestampType = TIMESTAMP_NTZ',
        'spark.sql.session.timeZone = UTC',
        'spark.sql.parser.escapedStringLiterals = false',
        'spark.sql.legacy.createHiveTableByDefault = false',
        'spark.sql.parquet.datetimeRebaseModeInRead = CORRECTED',
        'spark.sql.parquet.datetimeRebaseModeInWrite = CORRECTED',
    ] %}
        {% do adapter.execute('set ' ~ setting) %}
    {% endfor %}
    {% if bateia._has_python() %}
        {% set tables = {} %}
        {% for node in bateia._project().nodes.values() if node.resource_type in ['model', 'seed'] %}
            {% do tables.setdefault(node.schema | lower, []).append(node.alias | lower) %}
        {% endfor %}
        {% do bateia._python('clear_leftovers', {'tables': tables}) %}
    {% endif %}
    {{ return(run_query('select version()')[0][0].split()[0]) }}
{% endmacro %}


{#- A Parquet table cannot be updated, and a crash while overwriting one would empty it. So each state of a run
    is appended, and `quality.runs` is a view of the last. -#}
{% macro spark___stored_as(table) %}
    {{ return('run_states' if table == 'runs' else table) }}
{% endmacro %}

{% macro spark___sink_views() %}
    {{ return([
        'create view if not exists quality.runs as select * from quality.run_states'
            ~ ' qualify row_number() over (partition by run_id order by status = \'running\', finished_at desc) = 1',
        'create view if not exists quality.live as ' ~ bateia._pointer(none, true),
    ]) }}
{% endmacro %}

{% macro spark___update_runs(values, condition) %}
    {% set cells = [] %}
    {% for name, type in bateia._sink_tables().runs.items() %}
        {% do cells.append('cast(' ~ bateia._literal(values[name]) ~ ' as ' ~ type ~ ')' if name in values else bateia._name(name)) %}
    {% endfor %}
    {{ return('insert into quality.run_states select ' ~ cells | join(', ') ~ ' from quality.runs where ' ~ condition) }}
{% endmacro %}
