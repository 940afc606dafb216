{#- Whether dbt is running nodes. Macros also render under `compile`, `docs generate` and sqlfluff, where
    they must neither measure nor write. -#}
{% macro _running() %}
    {{ return(execute and flags.WHICH in ['build', 'run', 'test', 'seed', 'snapshot'] and not bateia._is_off()) }}
{% endmacro %}


{#- The flag that hides rows from this invocation, if any. -#}
{% macro _partial_data_flag() %}
    {{ return('--empty' if flags.EMPTY else '--sample' if invocation_args_dict.get('sample') else none) }}
{% endmacro %}


{#- False the first time. A project may list the hooks that the package brings already. -#}
{% macro _done_before(hook) %}
    {% set before = hook in bateia._hooks_done() %}
    {% do bateia._hooks_done().update({hook: true}) %}
    {{ return(before) }}
{% endmacro %}


{% macro _now() %}
    {{ return(modules.datetime.datetime.now(modules.pytz.utc).strftime('%Y-%m-%d %H:%M:%S.%f')) }}
{% endmacro %}


{% macro _user() %}
    {{ return(target.get('user') or env_var('USER', '') or env_var('LOGNAME', '') or env_var('USERNAME', '') or none) }}
{% endmacro %}


{#- Calls a function that scripts/bateia/plugin.py lists, and returns its answer. -#}
{% macro _python(function, arguments={}) %}
    {% set call = {'function': function, 'arguments': arguments} %}
    {% do bateia._call_python(call) %}
    {% if 'error' in call %}{% do bateia._refuse(call.error) %}{% endif %}
    {{ return(call.answer) }}
{% endmacro %}
