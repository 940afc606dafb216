{#- How the run ends: its `status`, the `error` or `note` that says why, and the kind of `release` it makes. -#}
{% macro _outcome(results, checks, settings) %}
    {% set errors, stops = [], [] %}
    {% for result in results %}
        {% if result.status == 'error' %}
            {% do errors.append(result.node.name ~ ': ' ~ bateia._without_stack(result.message)) %}
        {% elif result.status == 'fail' %}
            {% set own = bateia._memo('checks').get(result.node.unique_id) or [bateia._ordinary_check(result)] %}
            {#- Under --warn-error, dbt fails a test whose checks only warn. -#}
            {% for check in own | selectattr('status', 'eq', 'fail') | list or own | rejectattr('status', 'eq', 'pass') %}
                {% do stops.append(bateia._check_line(check)) %}
            {% endfor %}
        {% endif %}
    {% endfor %}
    {% if errors or stops %}
        {{ return({'status': 'error' if errors else 'stopped', 'error': (errors | sort + stops | sort) | join('\n')}) }}
    {% endif %}

    {% set failed = checks | selectattr('status', 'eq', 'fail') | list | length %}
    {% set total = checks | rejectattr('status', 'eq', 'skipped') | list | length %}
    {% if bateia._exceeds(bateia._limit('max_failed_checks', settings.max_failed_checks), failed, total) %}
        {{ return({'status': 'stopped', 'raise': true, 'error': failed ~ ' of ' ~ total ~ ' checks failed ('
            ~ bateia._share(failed, total) ~ '), above max_failed_checks of ' ~ settings.max_failed_checks ~ '.'}) }}
    {% endif %}

    {% set note = bateia._incomplete(results) %}
    {% if note %}{{ return({'status': 'unpublished', 'note': note}) }}{% endif %}
    {% if settings.no_publish %}
        {{ return({'status': 'unpublished', 'release': 'trial', 'note': 'This was a trial run, and it passed.'}) }}
    {% endif %}
    {{ return({'status': 'published', 'release': 'published'}) }}
{% endmacro %}


{#- Why a run with no failure still cannot be released, if it cannot. -#}
{% macro _incomplete(results) %}
    {% set nodes, plan = bateia._project().nodes, bateia._plan() %}
    {% if flags.WHICH != 'build' %}{{ return('Only `dbt build` publishes, and this was `dbt ' ~ flags.WHICH ~ '`.') }}{% endif %}
    {% if bateia._partial_data_flag() %}{{ return('With ' ~ bateia._partial_data_flag() ~ ', not all rows are built.') }}{% endif %}
    {% if not plan.published %}{{ return('No model has `bateia_publish: true` in its meta.') }}{% endif %}

    {% set passed = results | selectattr('status', 'in', ['success', 'pass', 'warn']) | map(attribute='node.unique_id') | list %}
    {% set missing = [] %}
    {% for id in plan.needed | reject('in', passed)
        if nodes[id].resource_type != 'source' and nodes[id].config.get('materialized') != 'ephemeral' %}
        {% do missing.append(nodes[id].name) %}
    {% endfor %}
    {{ return('A release needs ' ~ missing | length ~ ' more models, seeds or tests in the same build, such as '
        ~ missing[0] ~ '. Run a whole `dbt build`.' if missing else none) }}
{% endmacro %}


{% macro _check_line(check) %}
    {{ return(check.table_name ~ ' ' ~ check.rule ~ ': ' ~ (check.get('detail') or check.status)) }}
{% endmacro %}
