{#- The on-run-start hook: opens the run's record, and refuses a project that cannot keep the guarantees. -#}
{% macro start_run() %}
    {% if not bateia._running() or bateia._done_before('start_run') %}{{ return('') }}{% endif %}

    {% set settings = bateia._settings() %}
    {% set versions = {'dbt-core': dbt_version, target.type: bateia._prepare_engine()} %}
    {% set environment = bateia._python('environment', {'project_dir': invocation_args_dict.project_dir})
        if bateia._has_python() else {} %}
    {% do bateia._open_sink() %}

    {% set probes = bateia._project().rules.values() | map(attribute='probe', default='') | select | list %}
    {% if probes %}{% do run_query('select ' ~ probes | join(' and ')) %}{% endif %}

    {#- One process at a time can write, so a run that is still open has died. -#}
    {% set faults = bateia._project_faults() | join('\n') %}
    {% set broken_pins = none if faults else bateia._broken_pins() %}
    {% set faults = broken_pins.problem if broken_pins else faults %}
    {% do bateia._atomically([
        bateia._update_runs({'status': 'interrupted', 'error': 'The run ended before it finished.'}, "status = 'running'"),
        bateia._insert('runs', [{
            'started_at': bateia._now(),
            'finished_at': bateia._now() if faults else none,
            'status': broken_pins.status if broken_pins else 'error' if faults else 'running',
            'error': faults or none,
            'command': flags.WHICH,
            'project': project_name,
            'engine': target.type,
            'settings': tojson(settings),
            'git_commit': environment.get('git_commit'),
            'versions': tojson(dict(environment.get('versions', {}), **versions)),
        }]),
    ]) %}
    {% if faults %}{% do bateia._refuse(faults) %}{% endif %}
    {{ return('') }}
{% endmacro %}
