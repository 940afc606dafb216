{#- Whether a tagged model reads a growing history, and has a rule that must tell its new rows from the old. A release
    then keeps its tagged rows. -#}
{% macro _tags_history(tagger) %}
    {% set project, stateful = bateia._project(), bateia._plan().stateful %}
    {% set public = project.public.get(tagger.unique_id) %}
    {% if not stateful or not public or public.unique_id == tagger.unique_id %}{{ return(false) }}{% endif %}
    {% for rule in project.rules_on.get(public.unique_id, [])
        if rule.kind == 'max_quarantine_rate' or rule.kind == 'unique' and rule.action == 'quarantine' %}
        {{ return(stateful | selectattr('unique_id', 'in', bateia._reach([tagger.unique_id], 'parents')) | list | length > 0) }}
    {% endfor %}
    {{ return(false) }}
{% endmacro %}


{#- The tagged rows of such a table in the live release, if it has them. A full refresh starts the history anew. -#}
{% macro _earlier_rows(table) %}
    {% set tagger = bateia._project().tagger.get(table.unique_id) %}
    {% if not tagger or not bateia._running() or flags.FULL_REFRESH or not bateia._tags_history(tagger) %}{{ return(none) }}{% endif %}
    {% set version = bateia._live().get('manifest', {}).get(tagger.unique_id, {}).get('version') %}
    {{ return(version and bateia._in(bateia._store(), version)) }}
{% endmacro %}


{#- The columns that say what a row is, and not where it came from or what it broke. -#}
{% macro _data_columns(columns, others=none) %}
    {% set data = {} %}
    {% for name, type in columns.items() if name not in ['_source_file', '_source_line', '_warnings', '_failed_rules'] and name in (others or columns) %}
        {% do data.update({name: type}) %}
    {% endfor %}
    {{ return(data) }}
{% endmacro %}


{% macro _row_hash(columns) %}{{ return('md5(' ~ bateia._exact_row(columns) ~ ')') }}{% endmacro %}
