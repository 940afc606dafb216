{#- The first rows that break a rule, as rows of quality.failures. -#}
{% macro _failures(rule, relation) %}
    {% set columns = bateia._columns(relation) %}
    {% set key, flag = bateia._spelled_key(rule.table, columns), bateia._free_name('_broken', columns) %}
    {% set shown = [] %}
    {% for name in rule.columns + rule.get('shown', []) if name | lower in columns | map('lower') %}{% do shown.append(name) %}{% endfor %}
    {% set order = ['_source_file', '_source_line'] | select('in', columns) | list or key or shown or columns %}
    {% set sorted = [] %}
    {% for column in order %}{% do sorted.append('flagged.' ~ bateia._name(column) ~ ' nulls last') %}{% endfor %}
    {% set sql %}
        select {{ bateia._row_identity(columns, key) }}, {{ bateia._pairs(shown) }} as found
        from (
            select * from ({{ bateia._flagged(rule, relation, flag) }}) as flagged
            where {{ flag }} order by {{ sorted | join(', ') }} limit 20
        ) as flagged
        order by {{ sorted | join(', ') }}
    {% endset %}
    {{ return(bateia._records(sql)) }}
{% endmacro %}


{% macro _spelled_key(table, columns) %}
    {{ return(bateia._spelled(bateia._key(table), columns, table.name ~ ', in its key')) }}
{% endmacro %}


{#- The columns `row_key, key_json, source_file, source_line, row_data` of a row in the sink. -#}
{% macro _row_identity(columns, key) %}
    {% set bookkeeping = ['_source_file', '_source_line', '_warnings', '_failed_rules'] %}
    {{ bateia._pairs(key) }} as row_key,
    {{ bateia._row_json(key) }} as key_json,
    {{ bateia._text('_source_file' if '_source_file' in columns else 'null') }} as source_file,
    cast({{ '_source_line' if '_source_line' in columns else 'null' }} as bigint) as source_line,
    {{ bateia._row_json(columns | reject('in', bookkeeping) | list) }} as row_data
{% endmacro %}


{#- SQL for the text `name=value, name=value`. -#}
{% macro _pairs(columns) %}
    {% set pairs = [] %}
    {% for column in columns %}
        {% do pairs.append(bateia._literal(column ~ '=') ~ ' || coalesce(' ~ bateia._recordable(column) ~ ", 'null')") %}
    {% endfor %}
    {{ return('(' ~ pairs | join(" || ', ' || ") ~ ')' if pairs else bateia._text('null')) }}
{% endmacro %}


{#- SQL for a JSON object of texts, so that no digit is lost. -#}
{% macro _row_json(columns) %}
    {% set items = [] %}
    {% for column in columns %}{% do items.extend([bateia._literal(column), bateia._recordable(column)]) %}{% endfor %}
    {{ return(bateia._json_object(items) if items else bateia._text('null')) }}
{% endmacro %}


{#- The first three failures in words. -#}
{% macro _examples(failures) %}
    {% set examples = [] %}
    {% for row in failures[:3] %}
        {% set first = loop.first or row.get('source_file') != loop.previtem.get('source_file') %}
        {% set place = (row.source_file ~ ' ' if first and row.source_file else '') ~ 'line ' ~ row.source_line
            if row.get('source_line') else row.row_key %}
        {% set found = row.found or (row.row_key if row.get('source_line') else none) or ('' if place else row.row_data) %}
        {% do examples.append([place, (found or '') | truncate(120, true)] | select | unique | join(': ')) %}
    {% endfor %}
    {{ return(examples | join('; ')) }}
{% endmacro %}
