{#- Every use, in the macros, of what dbt and Jinja do not document. docs/architecture.md names the test of each. -#}

{#- Calls a macro, and returns `{value: its answer}`, or `{}` if it raised. Jinja has no `try`. But the test
    `sequence` swallows any error from taking a length, and the length of a loop runs the rest of its filter. -#}
{% macro _attempt(work, arguments=[]) %}
    {% set outcome = {} %}
    {% for turn in [1, 2] if turn == 1 or outcome.update({'value': work(*arguments)}) %}
        {% do loop is sequence %}
    {% endfor %}
    {{ return(outcome) }}
{% endmacro %}


{#- Under `dbt retry`, dbt gives the command that is retried as its own, and no selection. -#}
{% macro _is_retry() %}{{ return(not selected_resources) }}{% endmacro %}


{#- dbt runs the root project's end hooks first, and skips the rest when one fails. This adds one ahead of them all. -#}
{% macro _add_first_end_hook(code) %}
    {% set nodes = builtins.ref.manifest.nodes %}
    {% set hooks = nodes.values() | selectattr('resource_type', 'eq', 'operation') | list %}
    {% for hook in hooks if 'on-run-end' in hook.tags and 'bateia.' not in hook.raw_code
        and (hook.package_name == project_name or hook.package_name < 'bateia') %}
        {% set id = 'operation.' ~ project_name ~ '.bateia-record' %}
        {% do nodes.update({id: hook.from_dict(dict(hook.to_dict(),
            unique_id=id, name='bateia-record', path='hooks/bateia-record.sql', package_name=project_name, index=-1, raw_code=code))}) %}
        {{ return('') }}
    {% endfor %}
{% endmacro %}


{#- The text of these macros and of all that they call, apart from dbt's own. -#}
{% macro _macro_code(ids) %}
    {% set key = ids | sort | join(' ') %}
    {% if key not in bateia._known_code() %}
        {% set macros, queue, texts = builtins.ref.manifest.macros, ids | sort, {} %}
        {% for id in queue if id in macros and id not in texts and not id.startswith('macro.dbt.') %}
            {% do texts.update({id: macros[id].macro_sql}) %}
            {% do queue.extend(macros[id].depends_on.macros) %}
        {% endfor %}
        {% do bateia._known_code().update({key: texts.values() | sort | join('\n')}) %}
    {% endif %}
    {{ return(bateia._known_code()[key]) }}
{% endmacro %}


{#- The `vars` of dbt_project.yml, without those of the command line. -#}
{% macro _project_vars() %}
    {% set vars = adapter.config.vars.to_dict() %}
    {{ return(dict(vars, **vars[project_name]) if vars.get(project_name) is mapping else vars) }}
{% endmacro %}
