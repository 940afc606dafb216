{#- The first rows that break a rule, as rows of quality.failures. -#}
{% macro _failures(rule, table, flagged) %}
    {% set columns = bateia._columns(table.relation_name) %}
    {% set key = bateia._key(rule.table) %}
    {% set order = ['_source_file', '_source_line'] | select('in', columns) | list or key or rule.columns or columns %}
    {% set sorted = [] %}
    {% for column in order %}{% do sorted.append(bateia._name(column) ~ ' nulls last') %}{% endfor %}
    {% set sql %}
        select {{ bateia._row_identity(columns, key) }}, {{ bateia._pairs(rule.columns + rule.get('shown', [])) }} as found
        from (select * from {{ flagged }} where _broken order by {{ sorted | join(', ') }} limit 20) as first_rows
        order by {{ sorted | join(', ') }}
    {% endset %}
    {% set failures = [] %}
    {% for row in run_query(sql) %}
        {% do failures.append({
            'row_key': row[0], 'source_file': row[1], 'source_line': row[2] and row[2] | int,
            'row_data': row[3], 'found': row[4],
        }) %}
    {% endfor %}
    {{ return(failures) }}
{% endmacro %}


{#- The columns `row_key, source_file, source_line, row_data` of a row in the sink. -#}
{% macro _row_identity(columns, key) %}
    {% set bookkeeping = ['_source_file', '_source_line', '_warnings', '_failed_rules'] %}
    {{ bateia._pairs(key) }} as row_key,
    cast({{ '_source_file' if '_source_file' in columns else 'null' }} as string) as source_file,
    cast({{ '_source_line' if '_source_line' in columns else 'null' }} as bigint) as source_line,
    {{ bateia._row_json(columns | reject('in', bookkeeping) | list) }} as row_data
{% endmacro %}


{#- SQL for the text `name=value, name=value`. -#}
{% macro _pairs(columns) %}
    {% set pairs = [] %}
    {% for column in columns %}
        {% do pairs.append(
            bateia._literal(column ~ '=') ~ ' || coalesce(cast(' ~ bateia._name(column) ~ " as string), 'null')") %}
    {% endfor %}
    {{ return("concat_ws(', ', " ~ pairs | join(', ') ~ ')' if pairs else 'cast(null as string)') }}
{% endmacro %}


{#- The first three failures in words. -#}
{% macro _examples(failures) %}
    {% set examples = [] %}
    {% for row in failures[:3] %}
        {% set first = loop.first or row.get('source_file') != loop.previtem.get('source_file') %}
        {% set place = (row.source_file ~ ' ' if first and row.source_file else '') ~ 'line ' ~ row.source_line
            if row.get('source_line') else row.row_key %}
        {% set found = row.found or (row.row_key if row.get('source_line') else none) or ('' if place else row.row_data) %}
        {% do examples.append([place, found | truncate(120, true)] | select | unique | join(': ')) %}
    {% endfor %}
    {{ return(examples | join('; ')) }}
{% endmacro %}
