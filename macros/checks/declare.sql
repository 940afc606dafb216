{#- At parse: checks the arguments that all rules share, and stores the rule in its test's `meta`, where
    the tagging model and the hooks find it. Later: returns the stored rule.

    `options` are the arguments that the test did not take itself, and `more` is added to the rule. -#}
{% macro _declare(kind, options, columns, more) %}
    {% if execute %}{{ return(bateia._project().rules[model.unique_id]) }}{% endif %}

    {% do bateia._known_arguments(options, []) %}
    {% set clash = modules.re.search('[(,](severity|error_if|warn_if|fail_calc|limit)=', model.raw_code) %}
    {% if clash %}
        {% do bateia._bad_argument("dbt's " ~ clash[1] ~ ' does not apply. Use action, warn_above and fail_above.') %}
    {% endif %}

    {% set actions = ['fail', 'warn'] + (['quarantine'] if 'passes' in more or kind == 'contract' else []) %}
    {% set action = bateia._choice('action', options.get('action', 'fail'), actions) %}
    {% set critical = bateia._choice('value of critical', options.get('critical', false), [true, false]) %}
    {% set named = bateia._has_given_name() %}
    {% set bare = [] %}
    {% for column in columns %}{% do bare.append(bateia._unquoted(column)) %}{% endfor %}

    {% set rule = dict({
        'kind': kind,
        'name': model.name if named else (bare + [more.get('suffix', kind)]) | join('_'),
        'named': named,
        'columns': bare,
        'action': action,
        'critical': critical or kind in ['contract', 'reconcile'],
        'nulls': bateia._choice('value of nulls', options.get('nulls', 'pass'), ['pass', 'fail']),
        'limits': bateia._limits(action, options.get('warn_above'), options.get('fail_above')),
    }, **more) %}

    {% set blocks = rule.critical or bateia._switch('fail_on_error', true) %}
    {% set can_fail = rule.limits.fail or rule.get('amount_limits', {}).get('fail') or kind == 'contract' %}
    {% do config(
        meta={'bateia_rule': rule},
        severity='error' if blocks and can_fail else 'warn',
        error_if="> 0 and max(_status) = 'fail'",
    ) %}
    {{ return(rule) }}
{% endmacro %}


{#- dbt does not say whether a test's name was given. One that it made up starts with the test and the table. -#}
{% macro _has_given_name() %}
    {% set test = model.test_metadata %}
    {% set table = modules.re.findall("'([^']+)'", test.kwargs.model) %}
    {% set source = 'source(' in test.kwargs.model %}
    {% set start = [test.get('namespace'), 'source' if source, test.name, table[0]] | select | join('_') %}
    {{ return(not model.fqn[-1].startswith(start) and not model.name.startswith(start[:30])) }}
{% endmacro %}
