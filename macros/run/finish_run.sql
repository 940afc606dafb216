{#- The on-run-end hook: completes the run's record, and publishes a complete build that passed. -#}
{% macro finish_run(results) %}
    {% if not bateia._running() or bateia._done_before('finish_run') %}{{ return('') }}{% endif %}

    {% set project, settings = bateia._project(), bateia._settings() %}
    {% set built = [] %}
    {% for result in results if result.status == 'success' and result.node.unique_id in project.nodes %}
        {% do built.append(result.node.unique_id) %}
    {% endfor %}
    {% set checks = bateia._checks(results) + bateia._unread_pin_checks() %}
    {% set outcome = bateia._outcome(results, checks, settings) %}

    {#- What was checked is recorded first, so that it outlives a crash while publishing. -#}
    {% set nodes = bateia._node_records(results) %}
    {% set statements = bateia._insert_checks(checks) + [bateia._insert('nodes', nodes)] %}
    {% for id, tagger in project.tagger.items() if tagger.unique_id in built and tagger.unique_id != id %}
        {% do statements.append(bateia._insert_rejects(project.nodes[id], tagger)) %}
    {% endfor %}
    {% do bateia._atomically(statements) %}

    {% set release = bateia._copy_release() if outcome.release else none %}
    {% set statements = [bateia._insert('datasets', bateia._dataset_records(built, release))] %}
    {% if release %}{% do statements.extend(bateia._enter_release(release, outcome.release)) %}{% endif %}
    {% do statements.append(bateia._update_runs({
        'status': outcome.status, 'error': outcome.get('error'), 'note': outcome.get('note'), 'finished_at': bateia._now(),
        'code_hash': bateia._hash_of(nodes | rejectattr('kind', 'eq', 'test')),
        'rules_hash': bateia._hash_of(nodes | selectattr('kind', 'eq', 'test'))})) %}
    {% do bateia._atomically(statements) %}
    {% do bateia._settle_views() %}
    {% if release %}{% do bateia._prune_releases(settings.keep_releases | int) %}{% endif %}

    {% do bateia._announce(outcome, checks) %}
    {% if outcome.status == 'published' %}{% do bateia._export(settings) %}{% endif %}
    {#- dbt saw no failure, so the hook itself must fail for the exit code to say so. -#}
    {{ return(adapter.dispatch('_failing_statement', 'bateia')(bateia._literal(outcome.error)) if outcome.raise else '') }}
{% endmacro %}

{% macro default___failing_statement(message) %}
    {{ return('select error(' ~ message ~ ')') }}
{% endmacro %}

{% macro default___raise(message) %}
    {{ return('error(' ~ message ~ ')') }}
{% endmacro %}


{% macro _announce(outcome, checks) %}
    {% for check in checks if check.status in ['warn', 'quarantine'] or check.status == 'fail' and not outcome.error %}
        {% do bateia._say(check.status ~ ' ' ~ bateia._check_line(check)) %}
    {% endfor %}
    {% if outcome.status == 'published' %}
        {% set count = bateia._plan().published | length %}
        {% do bateia._say('Published ' ~ count ~ (' table' if count == 1 else ' tables') ~ ' as run ' ~ invocation_id[:8] ~ '.') %}
    {% else %}
        {% do bateia._say('Not published; the schema `published` is as it was. '
            ~ (outcome.note or 'Run ' ~ invocation_id[:8] ~ ' stopped:\n' ~ outcome.error)) %}
    {% endif %}
{% endmacro %}
