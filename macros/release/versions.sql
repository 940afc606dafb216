{#- Freezes rows as a version, a table that is never written again. Returns its name as `version`, with its `rows`,
    `fingerprint` and `digest`. A version that already holds the same is shared. Counting a table is cheap, and
    spares the first scan where the count is new. -#}
{% macro _freeze(node, rows, countable=true) %}
    {% set versions = bateia._versions() %}
    {% set own = versions | selectattr('node_id', 'eq', node.unique_id) | list %}
    {% if own and (not countable or bateia._count(rows) in own | map(attribute='rows')) %}
        {% set fingerprint = bateia._hashes(rows, ['fingerprint']).fingerprint %}
        {% for same in versions | selectattr('fingerprint', 'eq', fingerprint) %}
            {{ return({'version': same.version, 'rows': same.rows | int, 'fingerprint': fingerprint, 'digest': same.digest}) }}
        {% endfor %}
    {% endif %}

    {% set stem = modules.re.sub('[^a-z0-9]+', '_', node.alias | lower)[:36] %}
    {% set version = stem ~ '_' ~ invocation_id.replace('-', '')[:12] ~ '_' ~ versions | length %}
    {% set table = bateia._in(bateia._store(), version) %}
    {% do bateia._query('create table ' ~ table ~ ' as select * from ' ~ rows) %}
    {% set frozen = dict(bateia._hashes(table, ['fingerprint', 'digest']), version=version) %}
    {% do versions.append(dict(frozen, node_id=node.unique_id)) %}
    {{ return(frozen) }}
{% endmacro %}


{#- The versions that a manifest or the log of states names, and that are still there. -#}
{% macro _versions() %}
    {% set known = bateia._known_versions() %}
    {% if not known %}
        {% set stored = bateia._tables(bateia._store()) %}
        {% set query = 'select ' ~ bateia._names(['node_id', 'version', 'fingerprint', 'digest', 'rows']) ~ ' from quality.{} where version in ('
            ~ (bateia._literals(stored) or 'null') ~ ')' %}
        {% do known.update(all=bateia._records(query.replace('{}', 'manifests', 1) ~ ' union ' ~ query.replace('{}', 'states', 1))) %}
    {% endif %}
    {{ return(known.all) }}
{% endmacro %}
