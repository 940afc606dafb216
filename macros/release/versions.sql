{#- Freezes rows as a version, which is never written again. Returns its name as `version`, with what `_hashes` gives.
    A version that already holds the same is shared, and then `reused` is true. Counting a table is cheap, and spares
    the first scan where the count is new. -#}
{% macro _freeze(node, rows, countable=true) %}
    {% set versions = bateia._versions() %}
    {% set own = versions | selectattr('node_id', 'eq', node.unique_id) | list if bateia._settings().reuse else [] %}
    {% set count = bateia._count(rows) if own and countable else none %}
    {% set base = bateia._base_for(node, rows, count, own) if count else none %}
    {% set fingerprint = bateia._hashes(rows, ['fingerprint']).fingerprint
        if base or own and (not countable or count in own | map(attribute='rows')) else none %}
    {% for same in versions | selectattr('fingerprint', 'eq', fingerprint) %}
        {{ return(dict(same, rows=same.rows | int, reused=true)) }}
    {% endfor %}

    {% set stem = modules.re.sub('[^a-z0-9]+', '_', node.alias | lower)[:36] %}
    {% set version = stem ~ '_' ~ invocation_id.replace('-', '')[:12] ~ '_' ~ versions | length %}
    {% set frozen = base and bateia._extend(base, rows, fingerprint, version) %}
    {% if not frozen %}
        {% set table = bateia._in(bateia._store(), version) %}
        {% do bateia._query('create table ' ~ table ~ ' as select * from ' ~ rows) %}
        {% set frozen = bateia._hashes(table, ['fingerprint', 'digest']) %}
    {% endif %}
    {% do versions.append(dict(frozen, version=version, node_id=node.unique_id)) %}
    {{ return(versions[-1]) }}
{% endmacro %}


{#- The whole version that a large incremental model may only have added to, by a quarter at most. -#}
{% macro _base_for(node, rows, count, own) %}
    {% if node.config.materialized != 'incremental' or not bateia._keeps_row_order() %}{{ return(none) }}{% endif %}
    {% for base in own | rejectattr('base') | sort(attribute='rows', reverse=true) if 100000 <= base.rows < count <= base.rows * 5 / 4
        and bateia._columns(bateia._in(bateia._store(), base.version)).items() | list == bateia._columns(rows).items() | list %}
        {{ return(base) }}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}


{#- Copies only the rows after the base's. If the two together have the table's fingerprint, the version is a view of
    them. Otherwise an older row has changed, and this returns none. -#}
{% macro _extend(base, rows, fingerprint, version) %}
    {% set added = bateia._in(bateia._store(), bateia._added_in(version)) %}
    {% do bateia._query('create table ' ~ added ~ ' as select * from ' ~ rows ~ ' offset ' ~ base.rows) %}
    {% set frozen = bateia._hashes(added, ['fingerprint', 'digest'], after=base) %}
    {% if frozen.fingerprint != fingerprint %}
        {% do bateia._query('drop table ' ~ added) %}
        {{ return(none) }}
    {% endif %}
    {% do bateia._query('create view ' ~ bateia._in(bateia._store(), version) ~ ' as select * from '
        ~ bateia._in(bateia._store(), base.version) ~ ' union all select * from ' ~ added) %}
    {{ return(dict(frozen, base=base.version)) }}
{% endmacro %}


{#- The table with the rows that a version adds to its base. -#}
{% macro _added_in(version) %}{{ return('+' ~ version) }}{% endmacro %}


{#- What a manifest and the log of states say of a version. -#}
{% macro _version_facts() %}{{ return(['version', 'fingerprint', 'digest', 'rows', 'sums', 'base']) }}{% endmacro %}


{#- The versions that a manifest or the log of states names, and that are still there. -#}
{% macro _versions() %}
    {% set known = bateia._known_versions() %}
    {% if not known %}
        {% set stored = bateia._tables(bateia._store()) %}
        {% set query = 'select ' ~ bateia._names(['node_id'] + bateia._version_facts()) ~ ' from quality.{} where version in ('
            ~ (bateia._literals(stored) or 'null') ~ ')' %}
        {% do known.update(all=bateia._records(query.replace('{}', 'manifests', 1) ~ ' union ' ~ query.replace('{}', 'states', 1))) %}
    {% endif %}
    {{ return(known.all) }}
{% endmacro %}
