{#- The on-run-end hook: completes the run's record, and publishes what passed. -#}
{% macro finish_run(results) %}
    {% if not bateia._running() or bateia._done_before('finish_run') %}{{ return('') }}{% endif %}
    {#- dbt skips the start hook when one of the project's own fails before it. -#}
    {% if not bateia._done_before('start_run') %}{% do bateia._open_run() %}{% endif %}

    {% do bateia._take_turn() %}
    {% set run = {} %}
    {% set outcome = bateia._attempt(bateia._conclude, [run, results]).get('value') %}
    {% do bateia._stand_ins().clear() %}
    {% if not outcome %}{% do bateia._fail(bateia._attempt(bateia._record_checks, [run]).get('value', []), 'error') %}{% endif %}

    {% set settings = bateia._settings() %}
    {% do bateia._settle_views(settings.published_schema) %}
    {% if (bateia._known_versions() or outcome.get('release')) and not bateia._attempt(bateia._prune, [outcome.get('release')]) %}
        {% do bateia._attempt(bateia._query, ['rollback']) if bateia._has_transactions() %}
        {% do bateia._say('Old releases could not be dropped, and the next build tries again. Is one of them being read, or under a view?') %}
    {% endif %}
    {% do bateia._forget_old_rows() %}
    {% do bateia._announce(run, outcome) %}
    {% if outcome.status == 'published' %}{% do bateia._after_switch(invocation_id) %}{% endif %}
    {% do bateia._end_turn() %}

    {#- Where dbt saw no failure, the hook itself must fail for the exit code to say so. -#}
    {% set required = settings.require_publish and outcome.status == 'unpublished' and outcome.cause != 'trial'
        and (flags.WHICH == 'build' or settings.publish_built and flags.WHICH == 'test') %}
    {% set problem = outcome.get('error') or required and 'Nothing was published, and require_publish is on. ' ~ outcome.note %}
    {% set seen = results | selectattr('status', 'in', ['error', 'fail']) | list %}
    {{ return(bateia._failing_statement(bateia._literal('bateia: ' ~ problem)) if problem and not seen else '') }}
{% endmacro %}


{#- Fills in `run`, decides, and records all of it in the one transaction that also publishes. Returns the outcome. -#}
{% macro _conclude(run, results) %}
    {% do bateia._doing("read dbt's results") %}
    {% do bateia._known_columns().clear() %}
    {% do bateia._read_results(run, results) %}
    {% if bateia._settings().publish_built %}{% do bateia._add_earlier_builds(run) %}{% endif %}
    {% do run.update(logs=bateia._state_logs()) %}
    {% do run.checks.update(bateia._gap_checks(run) if not bateia._partial_data_flag() else {}, pins=bateia._unread_pin_checks()) %}

    {% set outcome, manifest = bateia._outcome(run), {} %}
    {% if outcome.get('release') %}
        {% set manifest = bateia._make_release(run, outcome.moved) %}
        {% set stop = bateia._check_release(run, outcome, manifest) %}
        {% set outcome, manifest = (stop, {}) if stop else (outcome, manifest) %}
    {% elif not outcome.get('error') and not bateia._partial_data_flag() %}
        {% set judged = bateia._rules_run().values() | selectattr('passes', 'defined') | map(attribute='table.unique_id') | unique | list %}
        {% do run.checks.update(bateia._routing_checks(judged)) %}
        {% set outcome = bateia._failure(run) or outcome %}
    {% endif %}
    {% for id in bateia._plan().tables if manifest and bateia._live() and id not in outcome.moved and bateia._is_built(bateia._project().nodes[id]) %}
        {% do run.carried.append(id) %}
    {% endfor %}

    {% set statements = bateia._record_checks(run) + bateia._record_tables(run, manifest) %}
    {% do bateia._doing('publish' if outcome.status == 'published' else 'record the run') %}
    {#- The switch comes after all that it stands on, for an engine that has no transactions. -#}
    {% do statements.extend([bateia._record_parts(outcome.get('parts', [])), bateia._insert_marks(bateia._end_marks(run, outcome, manifest))]) %}
    {% if manifest %}
        {% set tables = manifest.values() | selectattr('role', 'eq', 'published') | map(attribute='name') | list %}
        {% do statements.extend(bateia._record_inherited(run) + [bateia._insert('manifests', manifest.values() | list)]) %}
        {% do statements.extend(bateia._switch_to(invocation_id, tables, 'published') if outcome.release == 'published'
            else [bateia._release_event('trial', invocation_id)]) %}
        {% do outcome.update(tables=tables) %}
    {% endif %}
    {% do bateia._atomically(statements + [bateia._record_end(run, outcome)]) %}
    {{ return(outcome) }}
{% endmacro %}


{#- What the end hook knows of the run:
      results      dbt's result for each node, by id, and `hook_errors` what failed before any ran
      checks       the checks of each test, by id; those that bateia adds are under their table's id, or a word
      nodes        the rows of quality.nodes
      built        the tables that this run built, and `passed` the tests that let them through
      ready        the tables that a release may take, and `unready` why another may not; some were built `earlier`
      carried      the tables that a release takes from the live one -#}
{% macro _read_results(run, results) %}
    {% set nodes, by_id, hook_errors, built, passed = bateia._project().nodes, {}, [], {}, {} %}
    {% for result in results if result %}
        {% set id = result.node.unique_id %}
        {% if id.startswith('operation.') %}
            {% do hook_errors.append(bateia._error_text(result.message)) %}
        {% else %}
            {% do by_id.update(dict.fromkeys([id] + [id ~ '.tagged', id ~ '.rejected'] | select('in', nodes) | list, result)) %}
        {% endif %}
    {% endfor %}
    {% for id, result in by_id.items() if id in nodes %}
        {% do built.update({id: invocation_id} if result.status == 'success' else {}) %}
        {% do passed.update({id: true} if result.status | string in ['pass', 'warn'] else {}) %}
    {% endfor %}
    {% do run.update(results=by_id, hook_errors=hook_errors, checks=bateia._checks(by_id), nodes=bateia._node_records(by_id),
        built=built, passed=passed, ready=dict(built), unready={}, earlier={}, carried=[], fingerprints={}) %}
{% endmacro %}


{#- Checks the frozen release, and returns the outcome that stops it, if one does. -#}
{% macro _check_release(run, outcome, manifest) %}
    {% do bateia._confirm(run, outcome.tests) %}
    {% set routing = bateia._routing_checks(bateia._plan().tables | select('in', outcome.moved) | list) %}
    {% do bateia._doing('compare with the live release') %}
    {% do run.checks.update(routing, losses=bateia._loss_checks(run, manifest)) %}

    {% set changed, own = [], [] %}
    {% for id in outcome.tests + routing | list + ['losses'] %}
        {% for check in bateia._stopping(run, id) %}{% do (changed if id in outcome.tests else own).append(bateia._check_line(check)) %}{% endfor %}
    {% endfor %}
    {% if not changed and not own %}{{ return(bateia._failure(run) if bateia._failure(run).get('cause') == 'max_failed_checks' else {}) }}{% endif %}
    {% set why = 'These checks passed when dbt ran them, and fail on the rows to be published. A hook, or a view whose input changed, altered them since.' %}
    {{ return({'status': 'stopped', 'cause': 'confirmation' if changed else 'checks',
        'error': ([outcome.error, why if changed] + changed + own) | select | join('\n')}) }}
{% endmacro %}
