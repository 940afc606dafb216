{#- Records that a hook failed, at the step that `_step` names, and fails it. A macro cannot read the engine's error, so
    the statement is tried once more, to no effect, for dbt to print that. -#}
{% macro _fail(statements, cause) %}
    {% set step = dict(bateia._step()) %}
    {% set error = step.refusal or 'bateia could not ' ~ step.doing ~ '.' %}
    {% do bateia._attempt(bateia._query, ['rollback']) if bateia._has_transactions() %}
    {#- With no transactions, statements that failed halfway have left what they recorded. -#}
    {% set statements = [] if step.statements and not bateia._has_transactions() else statements %}
    {% set ending = bateia._set_runs({'status': step.get('status', 'error'), 'cause': cause, 'error': error, 'finished_at': bateia._now()}, bateia._this_run()) %}
    {% if not bateia._attempt(bateia._atomically, [statements + [ending]]) %}
        {% do bateia._attempt(bateia._query, ['rollback']) if bateia._has_transactions() %}
        {% do bateia._atomically([ending]) %}
    {% endif %}
    {% if not step.refusal %}
        {% do bateia._say('Run ' ~ invocation_id[:8] ~ ' failed: ' ~ error) %}
        {% do bateia._query(step.query) if step.query %}
        {% do bateia._transaction(step.statements, 'rollback') if step.statements and bateia._has_transactions() %}
    {% endif %}
    {% do bateia._refuse(error) %}
{% endmacro %}


{#- Runs ahead of the project's own end hooks. Should one of them fail, dbt skips `finish_run`, and this record stands. -#}
{% macro _before_end_hooks(results) %}
    {% if not bateia._running() or 'start_run' not in bateia._hooks_done() %}{{ return('') }}{% endif %}
    {% set run = {} %}
    {% do bateia._read_results(run, results) %}
    {% set statements = bateia._record_checks(run) if bateia._has_transactions() else [] %}
    {% set failure = bateia._failure(run).get('error') %}
    {% do bateia._atomically(statements + [bateia._record_end(run, {'status': 'error', 'cause': 'hook',
        'error': ["An on-run-end hook of the project failed, so dbt skipped bateia's.", failure] | select | join('\n')})]) %}
    {% do bateia._done_before('before_end_hooks') %}
    {{ return('') }}
{% endmacro %}
