{#- Whether dbt is running nodes. Macros also render under `compile`, `docs generate` and sqlfluff, where
    they must neither measure nor write. -#}
{% macro _running() %}
    {{ return(execute and flags.WHICH in ['build', 'run', 'test', 'seed', 'snapshot']) }}
{% endmacro %}


{#- The flag that hides rows from this invocation, if any. -#}
{% macro _partial_data_flag() %}
    {{ return('--empty' if flags.EMPTY else '--sample' if invocation_args_dict.get('sample') else none) }}
{% endmacro %}


{#- A dictionary that lasts for this invocation. `graph` is the one object that all nodes and hooks share. -#}
{% macro _memo(name) %}
    {{ return(graph.setdefault('bateia ' ~ invocation_id, {}).setdefault(name, {})) }}
{% endmacro %}


{#- False the first time. A project may list the hooks that the package brings already. -#}
{% macro _done_before(step) %}
    {% set before = step in bateia._memo('done') %}
    {% do bateia._memo('done').update({step: true}) %}
    {{ return(before) }}
{% endmacro %}


{% macro _now() %}
    {{ return(modules.datetime.datetime.now(modules.pytz.utc).strftime('%Y-%m-%d %H:%M:%S.%f')) }}
{% endmacro %}


{% macro _has_python() %}
    {{ return(adapter.dispatch('_has_python', 'bateia')()) }}
{% endmacro %}

{% macro default___has_python() %}
    {{ return('bateia.plugin' in (target.get('plugins') or []) | map(attribute='module') | list) }}
{% endmacro %}


{#- Calls a function that scripts/bateia/plugin.py lists, and returns its answer. -#}
{% macro _python(function, arguments={}) %}
    {% set call = {'function': function, 'arguments': arguments} %}
    {% do adapter.dispatch('_call_python', 'bateia')(call) %}
    {% if 'error' in call %}{% do bateia._refuse(call.error) %}{% endif %}
    {{ return(call.answer) }}
{% endmacro %}

{% macro default___call_python(call) %}
    {% if not bateia._has_python() %}
        {% do bateia._refuse('This needs the Python package bateia, and `plugins: [{module: bateia.plugin}]` '
            ~ 'in the dbt profile.') %}
    {% endif %}
    {% set plugin = target.plugins | selectattr('module', 'eq', 'bateia.plugin') | first %}
    {% do adapter.store_relation(plugin.alias or 'plugin', none, [], '', '', call) %}
{% endmacro %}
