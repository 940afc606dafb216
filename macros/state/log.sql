{#- An incremental model or a snapshot keeps its rows from one run to the next, so quality.states logs what is known
    of them. These events name a version that a restore can go back to:
      baseline     what the table held when bateia first met it; no version means that it did not exist
      accepted     rows that were published, or passed every test that can see them
      rolled_back  the rows of the release that was rolled back to, which the table does not hold yet
      saved        rows that a clean run left, and that no test has seen
    These say what the table holds now:
      changing     a run has started on it, and has not ended well; `trying` if that is a trial, --empty or --sample,
                   or reads a table that is still to be restored
      built        a clean run has added to it; `tested` once every test that can see it has passed
      recovered    a discarded version was put back
      suspect      a test that it depends on to be published failed
    And `discarded` names the version that a restore set aside. -#}

{#- For each table, by its place: the last `event` and the `batches` that it holds, and the marks to go back to. -#}
{% macro _state_logs() %}
    {% if not bateia._plan().stateful %}{{ return({}) }}{% endif %}
    {% set sql %}
        select *
        from (
            select
                relation, sequence, event, version, fingerprint, digest, states.rows, sums, base, batches,
                max(case when event in ('baseline', 'accepted', 'rolled_back') then sequence end) over (partition by relation) as trusted
            from quality.states as states
        ) as marks
        where event = 'baseline' or (event <> 'discarded' and sequence >= trusted)
        order by sequence
    {% endset %}
    {% set logs = {} %}
    {% for mark in bateia._records(sql) %}
        {% set log = logs.setdefault(mark.relation, {}) %}
        {% do log.update({mark.event: mark} if mark.event in ['baseline', 'saved'] else {}) %}
        {% do log.update({'trusted': mark} if mark.sequence == mark.trusted else {}) %}
        {% do log.update(event=mark.event, batches=fromjson(mark.batches or '[]')) %}
    {% endfor %}
    {{ return(logs) }}
{% endmacro %}


{#- A row of the log. `frozen` is a version, as `_freeze` or an earlier mark gives it. -#}
{% macro _mark(node, event, batches, frozen={}) %}
    {% set mark = {'node_id': node.unique_id, 'relation': bateia._place(node), 'event': event, 'batches': tojson(batches)} %}
    {% for fact in bateia._version_facts() %}{% do mark.update({fact: frozen.get(fact)}) %}{% endfor %}
    {{ return(dict(mark, rows=frozen.rows | int if frozen.get('version') else none)) }}
{% endmacro %}


{#- A statement that adds marks to the log. It must run before the next is made. -#}
{% macro _insert_marks(marks) %}
    {% if not marks %}{{ return(none) }}{% endif %}
    {% set last, rows = bateia._query('select coalesce(max(sequence), 0) from quality.states')[0][0] | int, [] %}
    {% for mark in marks %}{% do rows.append(dict(mark, sequence=last + loop.index, happened_at=bateia._now())) %}{% endfor %}
    {{ return(bateia._insert('states', rows)) }}
{% endmacro %}


{#- The marks with which a run ends. A table that it started on and that gets none stays as unfinished. -#}
{% macro _end_marks(run, outcome, manifest) %}
    {% set marks, plan = [], bateia._plan() %}
    {% for node in plan.stateful if bateia._place(node) in run.logs %}
        {% set id, log = node.unique_id, run.logs[bateia._place(node)] %}
        {% set batches, after, failed = bateia._batches(run, node), bateia._reach([id], 'children'), [] %}
        {% set ran, before = id in run.results and run.results[id].status != 'skipped', bateia._tests_upstream(id) %}
        {#- A job that runs and then tests is one build, so when its tests fail, all that it added is in doubt. -#}
        {% set judges = plan.tests if flags.WHICH == 'test' and not bateia._settings().publish_parts
            else after | list + (before if ran or log.event == 'built' else []) %}
        {% for other in judges if other in run.checks %}{% do failed.extend(bateia._stopping(run, other)) %}{% endfor %}
        {#- In a release of parts, a failure elsewhere is not this table's. -#}
        {% set clean = not outcome.get('error') or outcome.get('parts') and not after | select('in', run.results) | select('in', bateia._missing(run, after)) | list %}
        {% set unfinished = log.event in ['changing', 'suspect'] %}

        {% if outcome.status == 'published' and id in outcome.moved %}
            {% do marks.append(bateia._mark(node, 'accepted', batches, manifest[id])) %}
        {% elif log.event == 'trying' or not ran and not unfinished and log.event not in ['built', 'tested'] %}
        {% elif failed %}
            {% do marks.append(bateia._mark(node, 'suspect', batches)) %}
        {% elif clean and (id in run.built or bateia._is_retry() and unfinished or log.event == 'built') %}
            {% set untested = (plan.tests | select('in', after) | list + before) | reject('in', run.passed) | list %}
            {% do marks.extend([bateia._mark(node, 'built' if untested else 'tested', batches)] if ran or unfinished or not untested else []) %}
        {% elif ran %}
            {% do marks.append(bateia._mark(node, 'suspect' if log.event == 'suspect' else 'changing', batches)) %}
        {% endif %}
    {% endfor %}
    {{ return(marks) }}
{% endmacro %}


{#- The tests that can stop a build on what a table is built from. They are all that ever sees the rows which it took. -#}
{% macro _tests_upstream(id) %}
    {% set tests = [] %}
    {% for table in bateia._reach([id], 'parents') %}
        {% for test in bateia._project().tests_on.get(table, []) if bateia._can_block(test.unique_id) %}{% do tests.append(test.unique_id) %}{% endfor %}
    {% endfor %}
    {{ return(tests) }}
{% endmacro %}


{#- A statement that makes each table's next build start from its rows in a release, or else from its baseline. -#}
{% macro _roll_back_states(release) %}
    {% set logs, marks = bateia._state_logs(), [] %}
    {% for node in bateia._plan().stateful if bateia._place(node) in logs %}
        {% set entry = release.manifest.values() | selectattr('relation', 'eq', bateia._place(node)) | selectattr('version') | first
            | default(logs[bateia._place(node)].baseline) %}
        {% set known = bateia._query('select batches from quality.states where run_id = ' ~ bateia._literal(entry.get('built_by'))
            ~ " and event = 'accepted' and relation = " ~ bateia._literal(bateia._place(node)) ~ ' order by sequence desc limit 1') %}
        {% do marks.append(bateia._mark(node, 'rolled_back', fromjson(known[0][0]) if known else [], entry)) %}
    {% endfor %}
    {{ return(bateia._insert_marks(marks)) }}
{% endmacro %}
