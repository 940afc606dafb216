{#- The sink: the tables of the schema `quality`, with their columns. docs/records.md explains each. -#}
{% macro _sink_tables() %}
    {% set row = {'row_key': 'string', 'source_file': 'string', 'source_line': 'bigint', 'row_data': 'string'} %}
    {{ return({
        'format': {'version': 'int'},
        'runs': {
            'run_id': 'string', 'started_at': 'timestamp', 'finished_at': 'timestamp', 'status': 'string',
            'error': 'string', 'note': 'string', 'command': 'string', 'project': 'string', 'engine': 'string',
            'settings': 'string', 'code_hash': 'string', 'rules_hash': 'string', 'git_commit': 'string',
            'versions': 'string',
        },
        'checks': {
            'run_id': 'string', 'table_name': 'string', 'rule': 'string', 'kind': 'string', 'column_name': 'string',
            'severity': 'string', 'status': 'string', 'failed_rows': 'bigint', 'total_rows': 'bigint',
            'detail': 'string', 'critical': 'boolean', 'description': 'string',
        },
        'datasets': {
            'run_id': 'string', 'name': 'string', 'role': 'string', 'rows': 'bigint', 'digest': 'string',
            'path': 'string', 'size': 'bigint', 'checksum': 'string', 'form': 'string', 'version': 'string',
            'key_columns': 'string', 'amount_columns': 'string', 'amount_by': 'string', 'month_columns': 'string',
            'rejects_of': 'string',
        },
        'nodes': {
            'run_id': 'string', 'name': 'string', 'kind': 'string', 'status': 'string', 'seconds': 'double',
            'path': 'string', 'database_name': 'string', 'schema_name': 'string', 'parents': 'string',
            'rules_of': 'string', 'key_columns': 'string', 'feeds': 'string', 'description': 'string',
            'source_hash': 'string', 'compiled_hash': 'string',
        },
        'failures': dict({
            'run_id': 'string', 'table_name': 'string', 'rule': 'string', 'column_name': 'string', 'found': 'string',
        }, **row),
        'rejects': dict({
            'run_id': 'string', 'table_name': 'string', 'failed_rules': 'string', 'amount': 'decimal(18,2)',
        }, **row),
        'releases': {
            'sequence': 'bigint', 'happened_at': 'timestamp', 'event': 'string', 'run_id': 'string',
            'schema_name': 'string',
        },
    }) }}
{% endmacro %}


{#- Creates the sink, or checks that this version can write to the one that is there. -#}
{% macro _open_sink() %}
    {% set format = 1 %}
    {% set statements = ['create schema if not exists quality', 'create schema if not exists published'] %}
    {% for table, columns in bateia._sink_tables().items() %}
        {% set definitions = [] %}
        {% for name, type in columns.items() %}{% do definitions.append(bateia._name(name) ~ ' ' ~ type) %}{% endfor %}
        {% do statements.append('create table if not exists quality.' ~ bateia._stored_as(table)
            ~ ' (' ~ definitions | join(', ') ~ ')') %}
    {% endfor %}
    {% do statements.extend(adapter.dispatch('_sink_views', 'bateia')()) %}
    {% do statements.append('insert into quality.format select ' ~ format ~ ' where not exists (select 1 from quality.format)') %}
    {% do bateia._atomically(statements) %}

    {% set found = run_query('select max(version) from quality.format')[0][0] %}
    {% if found > format %}
        {% do bateia._refuse('This warehouse has format ' ~ found ~ ', and this bateia knows formats up to ' ~ format
            ~ '. Upgrade bateia.') %}
    {% endif %}
    {% do bateia._settle_views() %}
{% endmacro %}


{#- The table that holds the rows of a table of the sink. Where that is another, `_sink_views` shows them. -#}
{% macro _stored_as(table) %}
    {{ return(adapter.dispatch('_stored_as', 'bateia')(table)) }}
{% endmacro %}

{% macro default___stored_as(table) %}{{ return(table) }}{% endmacro %}

{% macro default___sink_views() %}{{ return([]) }}{% endmacro %}
