{#- How the run ends, before anything is frozen: its `status` and `cause`, with the `error` or `note` that says why.
    If it makes a `release`, which is `published` or a `trial`, then `moved` are the tables that it takes from
    dbt's schemas, and `tests` those that it stands on. -#}
{% macro _outcome(run) %}
    {% set settings, plan, failure, bar = bateia._settings(), bateia._plan(), bateia._failure(run), bateia._bar() %}
    {% if failure and (bar or not settings.publish_parts or failure.cause in ['hook', 'max_failed_checks']) %}{{ return(failure) }}{% endif %}
    {% if bar %}{{ return(dict(bar, status='unpublished')) }}{% endif %}

    {% set missing = bateia._missing(run, plan.tables + plan.tests) %}
    {% if not failure and not missing %}
        {% set choice = {'moved': run.ready, 'tests': plan.tests, 'parts': [bateia._part(plan.tables, 'moved')] if settings.publish_parts else []} %}
    {% elif settings.no_publish and invocation_args_dict.get('defer') %}
        {% set choice = {} if failure else bateia._slim_trial(run) %}
    {% else %}
        {% set choice = bateia._parts(run) if settings.publish_parts else {} %}
    {% endif %}
    {% set parts, note = choice.get('parts', []), bateia._parts_note(choice.get('parts', [])) %}
    {#- A failed build that changes no published table must not push a release that did out of those that are kept. -#}
    {% if not plan.published | selectattr('unique_id', 'in', choice.get('moved', [])) | list
        or failure and not parts | selectattr('status', 'eq', 'moved') | selectattr('names') | list %}
        {{ return(dict(failure, parts=parts, note=note) if failure
            else {'status': 'unpublished', 'cause': 'incomplete', 'parts': parts, 'note': note or bateia._incomplete(run, missing)}) }}
    {% endif %}

    {% set cause, trial = ('trial', 'This was a trial run, and it passed.') if settings.no_publish
        else ('held', 'A rollback holds it, so this build is kept as a trial. `bateia resume` ends the hold.') if bateia._is_held()
        else (none, none) %}
    {% if trial and failure %}{{ return(failure) }}{% endif %}
    {{ return(dict(choice, status='unpublished' if trial else 'published', release='trial' if trial else 'published',
        cause=cause or failure.get('cause'), error=failure.get('error'), note=[trial, note] | select | join('\n') or none)) }}
{% endmacro %}


{#- What went wrong, as an outcome; or {}. bateia's own checks count whatever dbt made of them. -#}
{% macro _failure(run) %}
    {% set errors, stops = [], [] %}
    {% for id, result in run.results.items() if result.status | string in ['error', 'partial success'] and id == result.node.unique_id %}
        {% do errors.append(result.node.name ~ ': ' ~ bateia._plain_error(result.message)) %}
    {% endfor %}
    {% for id in run.checks if id not in run.results or run.results[id].status != 'error' %}
        {% for check in bateia._stopping(run, id) %}{% do stops.append(bateia._check_line(check)) %}{% endfor %}
    {% endfor %}
    {% set lines = (run.hook_errors + errors | sort + stops | sort) | join('\n') %}
    {% if run.hook_errors %}{{ return({'status': 'error', 'cause': 'hook', 'error': lines}) }}{% endif %}

    {% set checks, most = bateia._all_checks(run), bateia._settings().max_failed_checks %}
    {% set failed, total = checks | selectattr('status', 'eq', 'fail') | list | length, checks | rejectattr('status', 'eq', 'skipped') | list | length %}
    {% if (not lines or bateia._settings().publish_parts) and bateia._exceeds(bateia._limit('max_failed_checks', most), failed, total) %}
        {{ return({'status': 'stopped', 'cause': 'max_failed_checks', 'error': [failed ~ ' of ' ~ total ~ ' checks failed ('
            ~ bateia._share(failed, total) ~ '), above max_failed_checks of ' ~ most ~ '.', lines] | select | join('\n')}) }}
    {% endif %}
    {{ return({'status': 'error' if errors else 'stopped', 'cause': 'error' if errors else 'checks', 'error': lines} if lines else {}) }}
{% endmacro %}


{#- The checks of a test or a table that stop a release. Under --warn-error, dbt fails a test whose checks only warn. -#}
{% macro _stopping(run, id) %}
    {% set checks, stopping = run.checks.get(id, []), [] %}
    {% for check in checks if bateia._blocks(check) %}{% do stopping.append(check) %}{% endfor %}
    {% set failed = id in run.results and run.results[id].status == 'fail' %}
    {{ return(stopping or (checks | rejectattr('status', 'eq', 'pass') | list or checks if failed else [])) }}
{% endmacro %}


{#- Why this invocation cannot make a release whatever it finds, as a `cause` and a `note`; or {}. -#}
{% macro _bar() %}
    {% set settings, flag = bateia._settings(), bateia._partial_data_flag() %}
    {% if flags.WHICH != 'build' and not (flags.WHICH == 'test' and settings.publish_built) %}
        {{ return({'cause': 'incomplete', 'note': 'Only `dbt build` publishes, and this was `dbt ' ~ flags.WHICH
            ~ "`. To test and publish what is built, run `bateia publish`, or `dbt test --vars '{publish_built: true}'`."}) }}
    {% endif %}
    {% if flag %}{{ return({'cause': 'incomplete', 'note': 'With ' ~ flag ~ ', not all rows are built.'}) }}{% endif %}
    {% if not bateia._plan().published %}
        {{ return({'cause': 'nothing_to_publish', 'note': 'No model has `bateia_publish: true` in its meta.'}) }}
    {% endif %}
    {% set note = none if settings.no_publish else bateia._not_owner() %}
    {{ return({'cause': 'not_owner', 'note': note} if note else {}) }}
{% endmacro %}


{#- Those of these tables that are not built, and of these tests that did not pass. -#}
{% macro _missing(run, ids) %}
    {% set nodes, missing = bateia._project().nodes, [] %}
    {% for id in ids if id not in run.ready and id not in run.passed and (id.startswith('test.') or bateia._is_built(nodes[id])) %}
        {% do missing.append(id) %}
    {% endfor %}
    {{ return(missing) }}
{% endmacro %}


{% macro _incomplete(run, missing) %}
    {% set nodes, reasons = bateia._project().nodes, [] %}
    {% for id in missing if id in run.unready and 'built_with' not in nodes[id] %}
        {% do reasons.append(nodes[id].name ~ ' ' ~ run.unready[id]) %}
    {% endfor %}
    {% if reasons %}{{ return(bateia._few(reasons) ~ '. Build again what is named, and what reads it.') }}{% endif %}
    {{ return('A release needs ' ~ missing | length ~ ' more models, seeds or tests in the same build, such as ' ~ nodes[missing[0]].name
        ~ '. Run a whole `dbt build`' ~ (', or `bateia publish`.' if bateia._settings().publish_parts or bateia._is_retry()
            else ', or set publish_parts: true to let a selection publish what it built.')) }}
{% endmacro %}


{#- A trial under --defer takes what it built, if it also built and tested all that reads that. -#}
{% macro _slim_trial(run) %}
    {% set plan, after = bateia._plan(), bateia._reach(run.ready, 'children') %}
    {% set tests = plan.tests | select('in', after) | list %}
    {{ return({} if bateia._missing(run, plan.tables | select('in', after) | list + tests) else {'moved': run.ready, 'tests': tests}) }}
{% endmacro %}
