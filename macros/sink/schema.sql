{#- The sink: the tables of the schema `quality`, with their columns. docs/records.md explains each.
    A column is text unless it has a type. New ones go last, and none is ever renamed or removed. -#}
{% macro _sink_tables() %}
    {% if bateia._known_sink() %}{{ return(bateia._known_sink()) }}{% endif %}
    {% for table, columns in {
        'format': 'version:int',
        'runs': 'run_id started_at:timestamp finished_at:timestamp status error note command project engine settings
            code_hash rules_hash git_commit versions target target_schema user_name published_schema cause partial selected
            private_columns rows_deleted_at:timestamp',
        'checks': 'run_id table_name rule kind column_name severity status failed_rows:bigint total_rows:bigint detail
            critical:boolean description finding measured expected warn_above fail_above unit facts',
        'datasets': 'run_id name role rows:bigint digest path size:bigint checksum form version key_columns amount_columns
            amount_by month_columns rejects_of fingerprint built_by report',
        'nodes': 'run_id name kind status seconds:double path database_name schema_name parents rules_of key_columns feeds
            description source_hash compiled_hash node_id code_hash declared',
        'failures': 'run_id table_name rule column_name found row_key source_file source_line:bigint row_data key_json',
        'rejects': 'run_id table_name failed_rules amount:decimal(18,2) row_key source_file source_line:bigint row_data key_json
            row_id:bigint',
        'reject_rows': 'row_id:bigint row_key key_json row_data',
        'reject_totals': 'run_id table_name failed_rules rows:bigint amount:decimal(38,2)',
        'releases': 'sequence:bigint happened_at:timestamp event run_id schema_name published_schema',
        'manifests': 'run_id node_id name role relation version fingerprint digest rows:bigint built_by sums base',
        'parts': 'run_id part:int status tables reason selector',
        'states': 'sequence:bigint happened_at:timestamp run_id node_id relation event version fingerprint digest rows:bigint batches
            sums base',
        'holds': 'happened_at:timestamp published_schema event user_name',
    }.items() %}
        {% set types = {} %}
        {% for column in columns.split() %}{% do types.update({column.split(':')[0]: column.partition(':')[2] or 'text'}) %}{% endfor %}
        {% do bateia._known_sink().update({table: types}) %}
    {% endfor %}
    {{ return(bateia._known_sink()) }}
{% endmacro %}


{#- The table that holds the rows of a table of the sink. Where that is another, a view shows them. -#}
{% macro _holder(table) %}
    {{ return('reject_log' if table == 'rejects' and bateia._shares_rejects() else bateia._stored_as(table)) }}
{% endmacro %}


{#- The schema of the table versions. -#}
{% macro _store() %}{{ return('bateia_tables') }}{% endmacro %}


{#- Creates the sink, or migrates the one that is there by adding what it lacks. The format is raised last, so a
    migration that was killed is taken up again. -#}
{% macro _open_sink() %}
    {% set format, present = 2, bateia._tables('quality') %}
    {% set found = bateia._query('select coalesce(max(version), 0) from quality.format')[0][0] if 'format' in present else 0 %}
    {% if found > format %}
        {% do bateia._refuse('This warehouse has format ' ~ found ~ ', and this bateia knows formats up to ' ~ format ~ '. Upgrade bateia.') %}
    {% elif found == format %}
        {{ return('') }}
    {% endif %}

    {% set statements = ['create schema if not exists quality', 'create schema if not exists ' ~ bateia._store()] %}
    {% for table, columns in bateia._sink_tables().items() %}
        {% set stored, missing, was = bateia._holder(table), [], bateia._stored_as(table) %}
        {% set existing = bateia._describe('quality.' ~ was) if was in present else {} %}
        {% do statements.append('alter table quality.' ~ was ~ ' rename to ' ~ stored if existing and was != stored) %}
        {% for name, type in columns.items() if name not in existing %}{% do missing.append(bateia._name(name) ~ ' ' ~ bateia._type(type)) %}{% endfor %}
        {% do statements.append(none if existing else 'create table quality.' ~ stored ~ ' (' ~ missing | join(', ') ~ ')') %}
        {% for column in missing if existing %}{% do statements.append('alter table quality.' ~ stored ~ ' add column ' ~ column) %}{% endfor %}
    {% endfor %}
    {% do bateia._atomically(statements + bateia._sink_views() + [bateia._rejects_view() if bateia._shares_rejects()]
        + ['delete from quality.format' if bateia._has_transactions(), 'insert into quality.format (version) values (' ~ format ~ ')']) %}
{% endmacro %}
