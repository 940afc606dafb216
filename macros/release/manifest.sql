{#- Makes this run's release, which nothing reads yet, and returns its manifest by node. The `moved` tables are
    frozen, and the others are carried over from the live release. From here on, queries read the frozen rows.

    A view can give other rows each time it is read. So what reads a frozen view is made to read its frozen rows,
    and the release agrees with itself. -#}
{% macro _make_release(run, moved) %}
    {% set project, release, manifest, unsteady = bateia._project(), bateia._release_schema(invocation_id), {}, {} %}
    {% set still = bateia._to_hold_still(run) %}
    {% do bateia._drop_scratch() %}
    {% do bateia._query('create schema ' ~ release) %}
    {% for id in bateia._plan().tables %}
        {% set node, loose = project.nodes[id], project.parents[id] | select('in', unsteady) | list %}
        {% if not bateia._is_built(node) %}
            {% do unsteady.update({id: true} if loose else {}) %}
        {% else %}
            {% do bateia._doing('freeze the ' ~ node.resource_type ~ ' ' ~ node.name) %}
            {% set role, is_view = bateia._role(node), node.config.materialized == 'view' %}
            {% set split = (id in project.tagger or id in project.rejects_of) and bateia._plain_split(node) %}
            {% set code = bateia[split](project.nodes[project.parents[id][0]].relation_name) if split
                else run.results[id].node.compiled_code if is_view and loose and id in run.results %}
            {% set rows = '(\n' ~ code ~ '\n) as rebuilt' if code else node.relation_name %}
            {% set entry = bateia._carried(node, role) if id not in moved
                else bateia._freeze(node, rows, countable=split or not is_view) if role != 'upstream'
                else bateia._fingerprint(run, node) if bateia._settings().publish_parts %}
            {% if entry %}
                {% do manifest.update({id: dict({'built_by': invocation_id}, **dict(entry,
                    run_id=invocation_id, node_id=id, name=node.alias, role=role, relation=bateia._place(node)))}) %}
            {% endif %}

            {% set version = entry and entry.get('version') and bateia._in(bateia._store(), entry.version) %}
            {% if version and role in ['published', 'feeder'] %}
                {% do bateia._stand_in(node, release, 'view', version) %}
            {% elif is_view and id in moved and (version or loose or id in still) %}
                {% do bateia._stand_in(node, bateia._scratch(node),
                    'table' if not version and id in still else 'view', version or rows) %}
            {% endif %}
            {% do unsteady.update({id: true} if is_view and (loose or not split) and node.relation_name in bateia._stand_ins() else {}) %}
        {% endif %}
    {% endfor %}
    {{ return(manifest) }}
{% endmacro %}


{#- Why a release keeps a table's rows. A feeder is for `bateia explain`. Of an upstream table it keeps none. -#}
{% macro _role(node) %}
    {% if node.resource_type != 'seed' and node.config.meta.get('bateia_publish') %}{{ return('published') }}{% endif %}
    {% if node.resource_type == 'model' and node.config.meta.get('bateia_feeds')
        and node.alias not in bateia._plan().published | map(attribute='alias') %}
        {{ return('feeder') }}
    {% endif %}
    {{ return('state' if node.config.materialized in ['incremental', 'snapshot'] else 'tagged' if bateia._tags_history(node) else 'upstream') }}
{% endmacro %}


{#- The views that must be read only once even if they are not released, by id: one that tags rows, and one that is
    tested and reads the clock or rests on chance, its own or that of a view that it reads. -#}
{% macro _to_hold_still(run) %}
    {% set project, by_chance, still = bateia._project(), {}, {} %}
    {% for id in bateia._plan().tables if project.nodes[id].config.get('materialized') in ['view', 'ephemeral'] %}
        {% set code = id in run.results and run.results[id].node.compiled_code or project.nodes[id].raw_code %}
        {% set code = modules.re.sub("(?s)'[^']*'|\"[^\"]*\"|/[*].*?[*]/|--[^\n]*", ' ', code) %}
        {% if modules.re.search('(?i)\\b(rand(om)?|\\w*uuid\\w*|nextval) *[(]|\\b(using\\s+|table)sample\\b', code)
            or project.parents[id] | select('in', by_chance) | list %}
            {% do by_chance.update({id: true}) %}
        {% endif %}
        {% if id in project.public or id in project.tests_on
            and (id in by_chance or modules.re.search('(?i)\\bnow *[(]|\\bcurrent_time(stamp)?\\b', code)) %}
            {% do still.update({id: true}) %}
        {% endif %}
    {% endfor %}
    {{ return(still) }}
{% endmacro %}


{#- The live release's entry for a table that does not move, if it has one. A release of format 1 is copied from. -#}
{% macro _carried(node, role) %}
    {% set live = bateia._live() %}
    {% set entry = live.get('manifest', {}).get(node.unique_id) %}
    {% if entry and (role == 'upstream' or entry.version and entry.name == node.alias and entry.role == role) %}{{ return(entry) }}{% endif %}
    {% if live and not live.manifest and role == 'published' and node.alias in live.outputs %}
        {{ return(dict(bateia._freeze(node, bateia._in(live.release, node.alias)), built_by=live.run_id)) }}
    {% endif %}
    {{ return(none) }}
{% endmacro %}


{#- A stand-in has its table's name, so that SQL which qualifies a column with that name still runs. -#}
{% macro _stand_in(node, schema, kind, rows) %}
    {% set relation = bateia._in(schema, node.alias) %}
    {% do bateia._query('create ' ~ kind ~ ' ' ~ relation ~ ' as select * from ' ~ rows) %}
    {% do bateia._stand_ins().update({node.relation_name: relation}) %}
    {% set known = bateia._known_columns() %}
    {% do known.update({relation: known[rows]} if kind == 'view' and rows in known else {}) %}
{% endmacro %}


{#- A schema for the stand-ins that are no part of the release, one for each of dbt's own. -#}
{% macro _scratch(node) %}
    {% set schema = 'bateia_frozen_' ~ local_md5(node.database ~ '.' ~ node.schema)[:8] %}
    {% do bateia._query('create schema if not exists ' ~ schema) %}
    {{ return(schema) }}
{% endmacro %}


{% macro _drop_scratch() %}
    {% for schema in bateia._schemas() if modules.re.fullmatch('bateia_frozen_[0-9a-f]{8}', schema) %}
        {% do bateia._query('drop schema ' ~ schema ~ ' cascade') %}
    {% endfor %}
{% endmacro %}
