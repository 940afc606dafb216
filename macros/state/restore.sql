{#- Before dbt adds to an incremental model or a snapshot, makes sure that it holds nothing of a run that stopped,
    died, was a trial or was rolled back, and that there is a version to come back to. A retry carries on the run
    before it, so nothing is restored for one. -#}
{% macro _restore_states() %}
    {% set nodes = bateia._plan().stateful | selectattr('unique_id', 'in', selected_resources) | list %}
    {% if not nodes or flags.WHICH == 'test' %}{{ return('') }}{% endif %}
    {% set logs = bateia._state_logs() %}
    {% set trial = bateia._settings().no_publish or bateia._partial_data_flag() or bateia._is_held() %}
    {% set tainted = bateia._reach(bateia._left_unrestored(nodes, logs), 'children') %}
    {% for node in nodes %}
        {% do bateia._doing('restore ' ~ node.name) %}
        {% set log, marks = logs.get(bateia._place(node), {'event': none, 'batches': []}), [] %}
        {% set start = {none: 'baseline', 'built': 'saved', 'recovered': 'saved', 'tested': 'accepted'}.get(log.event) %}
        {% if start %}
            {% do marks.append(bateia._mark(node, start, log.batches, bateia._freeze_state(node))) %}
        {% elif log.event not in ['baseline', 'accepted', 'saved'] %}
            {% set point = bateia._restore_point(log) %}
            {% do bateia._put_back(node, point, log.batches) %}
            {#- With no batch to go back to, the first one that was tried still marks where the history must start. -#}
            {% set batches = fromjson(point.batches) or ([[log.batches[0][0]] * 2] if log.batches and log.event != 'rolled_back' else []) %}
            {% do marks.append(bateia._mark(node, 'saved' if point.event == 'saved' else 'accepted', batches, point)) %}
        {% endif %}
        {% do marks.append(bateia._mark(node, 'trying' if trial or node.unique_id in tainted else 'changing', fromjson(marks[0].batches) if marks else log.batches)) %}
        {% do bateia._atomically([bateia._insert_marks(marks)]) %}
    {% endfor %}
    {#- The build may change their columns. -#}
    {% do bateia._known_columns().clear() %}
{% endmacro %}


{% macro _restore_point(log) %}
    {{ return(log.saved if 'saved' in log and log.event != 'suspect' else log.trusted) }}
{% endmacro %}


{#- The tables upstream of these that are not selected, and hold rows that their next build will discard. -#}
{% macro _left_unrestored(nodes, logs) %}
    {% set upstream, found = bateia._reach(nodes | map(attribute='unique_id'), 'parents'), [] %}
    {% for node in bateia._plan().stateful if node.unique_id in upstream and node.unique_id not in selected_resources %}
        {% set log = logs.get(bateia._place(node), {}) %}
        {% do bateia._doing('read ' ~ node.name) %}
        {% if log.get('event') in ['changing', 'trying', 'suspect', 'rolled_back'] and bateia._existing(node)
            and bateia._hashes(node.relation_name, ['fingerprint']).fingerprint != bateia._restore_point(log).fingerprint %}
            {% do bateia._say(node.name ~ ' holds rows that were never accepted, and is not selected. Incremental models and snapshots'
                ~ ' that read it now will be put back at their next build. To keep what they add, select ' ~ node.name ~ ' too.') %}
            {% do found.append(node.unique_id) %}
        {% endif %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}


{% macro _freeze_state(node) %}
    {% set existing = bateia._existing(node) %}
    {{ return(bateia._freeze(node, node.relation_name) if existing and not existing.is_view else {}) }}
{% endmacro %}


{#- Gives a table the rows of a version, or drops it if there is none. What it held is kept as `discarded`. -#}
{% macro _put_back(node, wanted, batches) %}
    {% set existing, held = bateia._existing(node), bateia._freeze_state(node) %}
    {% if held.get('fingerprint') == wanted.fingerprint %}{{ return('') }}{% endif %}
    {% set version, table = wanted.version and bateia._in(bateia._store(), wanted.version), node.relation_name %}
    {% set statements = [bateia._insert_marks([bateia._mark(node, 'discarded', batches, held)] if held.get('rows') else [])] %}

    {#- Refilling keeps the table's constraints, indexes and dependent views. -#}
    {% if held and version and bateia._columns(table).items() | list == bateia._columns(version).items() | list %}
        {% do bateia._atomically(statements + bateia._refill(table, version)) %}
    {% else %}
        {% do bateia._atomically(statements + [
            'drop ' ~ existing.type ~ ' ' ~ table ~ (' cascade' if bateia._has_transactions() else '') if existing,
            'create table ' ~ table ~ ' as select * from ' ~ version if version]) %}
        {#- dbt listed the relations before the hook ran. -#}
        {% do adapter.cache_dropped(existing) if existing %}
        {% do adapter.cache_added(api.Relation.create(node.database, node.schema, node.alias, type='table')) if version %}
    {% endif %}
    {% do bateia._known_columns().clear() %}

    {% if held.get('rows') %}
        {% set note = node.name ~ ' was put back to ' ~ ('an earlier state of ' ~ bateia._figure(wanted.rows) ~ ' rows' if version else 'nothing')
            ~ '. The ' ~ bateia._figure(held.rows) ~ ' rows that it held were never accepted as a whole, and are kept in ' ~ bateia._store() ~ '.' ~ held.version
            ~ ". To carry on from them: dbt run-operation bateia.recover --args '{model: " ~ node.name ~ "}'" %}
        {% do bateia._discards().update({node.unique_id: note}) %}
        {% do bateia._say(note) %}
    {% endif %}
{% endmacro %}
