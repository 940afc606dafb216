{#- What a build that is not whole may publish under `publish_parts`. A table that differs from the live release, or
    failed, moves only together with all that reads it and tests it. Such a group is a part, and it moves if all of
    it was built and passed. A table that did not change binds nothing. -#}
{% macro _parts(run) %}
    {% set project, plan, changed = bateia._project(), bateia._plan(), bateia._changed(run) %}
    {% set needed, links = dict.fromkeys(plan.tables + plan.tests), {} %}
    {% for id in changed %}
        {% for child in project.children.get(id, []) if child in needed %}
            {% do links.setdefault(id, []).append(child) %}
            {% do links.setdefault(child, []).append(id) %}
        {% endfor %}
    {% endfor %}

    {% set parts, moved, held, seen = [], {}, {}, {} %}
    {% for id in changed if id not in seen %}
        {% set members = [id] %}
        {% for member in members %}{% do members.extend(links.get(member, []) | unique | reject('in', members) | list) %}{% endfor %}
        {% do seen.update(dict.fromkeys(members)) %}
        {% set reason = bateia._why_held(run, members) %}
        {% do (held if reason else moved).update(dict.fromkeys(members)) %}
        {% do parts.append(dict(bateia._part(members, 'held' if reason else 'moved'), members=members, reason=reason,
            selector=reason and bateia._selector(members, changed))) %}
    {% endfor %}
    {#- A table that was built as it is live moves too, to no effect, if it passed. -#}
    {% for id in plan.tables if id in run.ready and id not in seen
        and not bateia._why_held(run, [id] + project.children.get(id, []) | select('in', plan.tests) | list) %}
        {% do moved.update({id: none}) %}
    {% endfor %}

    {% set tests = [] %}
    {% for id in plan.tests if id in run.passed and id not in held and not project.parents[id] | select('in', held) | select('in', changed) | list %}
        {% do tests.append(id) %}
    {% endfor %}
    {{ return({'moved': moved, 'tests': tests, 'parts': parts}) }}
{% endmacro %}


{#- The tables that this run built or read, and that failed or are not as the live release was built from. -#}
{% macro _changed(run) %}
    {% set project, live = bateia._project(), bateia._live().get('manifest', {}) %}
    {% set touched, broken, changed = bateia._reach(run.results | list + run.ready | list, 'parents'), {}, {} %}
    {% set unread = bateia._unread(run, touched) %}
    {% for id in bateia._plan().tables if id in touched and id not in unread %}
        {% set node, failing = project.nodes[id], bateia._stopping(run, id) %}
        {% for test in project.tests_on.get(id, []) %}{% do failing.extend(bateia._stopping(run, test.unique_id)) %}{% endfor %}
        {% if not bateia._is_built(node) %}
            {% do broken.update({id: true} if project.parents[id] | select('in', broken) | list else {}) %}
            {% do changed.update({id: true} if failing or project.parents[id] | select('in', changed) | list else {}) %}
        {% elif id in run.results and id not in run.ready or not bateia._existing(node) or bateia._relation(node) != node.relation_name
            or node.config.materialized == 'view' and project.parents[id] | select('in', broken) | list %}
            {% do broken.update({id: true}) %}
            {% do changed.update({id: true}) %}
        {% elif failing or id not in live or live[id].name != node.alias or live[id].role != bateia._role(node)
            or live[id].fingerprint != bateia._fingerprint(run, node).fingerprint %}
            {% do changed.update({id: true}) %}
        {% endif %}
    {% endfor %}
    {{ return(changed) }}
{% endmacro %}


{#- The tables upstream that were never built, and that nothing missed. dbt counts a `ref()` in an SQL comment, but a
    model that was built without a table did not read it. -#}
{% macro _unread(run, touched) %}
    {% set project, live, unread = bateia._project(), bateia._live().get('manifest', {}), {} %}
    {% for id in bateia._plan().tables | reverse if id in touched and id not in run.results and id not in live %}
        {% set node, readers = project.nodes[id], [] %}
        {% for child in project.children.get(id, []) if child in touched and child not in unread
            and (child not in run.results or run.results[child].status == 'error') %}
            {% do readers.append(child) %}
        {% endfor %}
        {% if not readers and bateia._is_built(node) and not bateia._existing(node) and bateia._relation(node) == node.relation_name %}
            {% do unread.update({id: true}) %}
        {% endif %}
    {% endfor %}
    {{ return(unread) }}
{% endmacro %}


{% macro _fingerprint(run, node) %}
    {% if node.unique_id not in run.fingerprints %}
        {% do bateia._doing('read the ' ~ node.resource_type ~ ' ' ~ node.name) %}
        {% do run.fingerprints.update({node.unique_id: bateia._hashes(node.relation_name, ['fingerprint'])}) %}
    {% endif %}
    {{ return(run.fingerprints[node.unique_id]) }}
{% endmacro %}


{#- The tests on the sources that these tables read. No fingerprint says whether a source changed. -#}
{% macro _source_tests(ids) %}
    {% set project, tests = bateia._project(), [] %}
    {% for source in bateia._reach(ids | reject('in', bateia._plan().tests), 'parents') if source.startswith('source.') %}
        {% do tests.extend(project.tests_on.get(source, []) | map(attribute='unique_id')) %}
    {% endfor %}
    {{ return(tests) }}
{% endmacro %}


{% macro _why_held(run, members) %}
    {% set nodes, failed, missing = bateia._project().nodes, [], [] %}
    {% for id in (members + bateia._source_tests(members)) | unique %}
        {% if bateia._stopping(run, id) or id in run.results and run.results[id].status | string in ['error', 'partial success'] %}
            {% do failed.append(nodes[id].name) %}
        {% elif bateia._missing(run, [id]) %}
            {% do missing.append(nodes[id].name) %}
        {% endif %}
    {% endfor %}
    {{ return(bateia._few(failed) ~ ' failed' if failed else bateia._few(missing) ~ ' did not run' if missing else none) }}
{% endmacro %}


{#- What `--select` must name to build and test all of a part. -#}
{% macro _selector(members, changed) %}
    {% set project, words = bateia._project(), [] %}
    {% for id in members if id in changed and not project.parents[id] | select('in', changed) | list %}
        {% set node = project.nodes[project.nodes[id].get('built_with', id)] %}
        {% do words.append(('source:' ~ bateia._label(node) if node.resource_type == 'source' else node.name) ~ '+') %}
    {% endfor %}
    {% for id in bateia._source_tests(members) %}{% do words.append('source:' ~ bateia._label(bateia._tested(project.nodes[id], project.nodes))) %}{% endfor %}
    {{ return(words | unique | sort | join(' ')) }}
{% endmacro %}


{% macro _part(members, status) %}
    {{ return({'status': status, 'names': bateia._plan().published | selectattr('unique_id', 'in', members) | map(attribute='alias') | list}) }}
{% endmacro %}


{% macro _parts_note(parts) %}
    {% set lines = [] %}
    {% for part in parts if part.status == 'held' %}
        {% do lines.append('Held: ' ~ (part.names | join(', ') or 'no published table') ~ ', since ' ~ part.reason
            ~ '. To complete that part: dbt build --select ' ~ part.selector) %}
    {% endfor %}
    {% set moved = parts | selectattr('status', 'eq', 'moved') | sum('names', start=[]) %}
    {{ return((['Moved: ' ~ moved | join(', ') ~ '.' if moved] + lines) | select | join('\n') if lines else none) }}
{% endmacro %}


{% macro _record_parts(parts) %}
    {% set rows = [] %}
    {% for part in parts %}{% do rows.append(dict(part, part=loop.index, tables=tojson(part.names))) %}{% endfor %}
    {{ return(bateia._insert('parts', rows)) }}
{% endmacro %}
