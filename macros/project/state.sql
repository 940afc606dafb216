{#- All that one invocation remembers between its hooks, models and tests. Each is a dictionary, kept on `graph`,
    which is the one object that they share. -#}
{% macro _memo(name) %}{{ return(graph.setdefault('bateia ' ~ invocation_id, {}).setdefault(name, {})) }}{% endmacro %}

{#- Worked out once: see `_project`, `_plan`, `_settings`, `_pins`, `_live`, `_columns`, `_freeze`, `_macro_code`, `_private` and `_sink_tables`. -#}
{% macro _known_project() %}{{ return(bateia._memo('project')) }}{% endmacro %}
{% macro _known_plan() %}{{ return(bateia._memo('plan')) }}{% endmacro %}
{% macro _known_settings() %}{{ return(bateia._memo('settings')) }}{% endmacro %}
{% macro _known_pins() %}{{ return(bateia._memo('pins')) }}{% endmacro %}
{% macro _known_live() %}{{ return(bateia._memo('live')) }}{% endmacro %}
{% macro _known_columns() %}{{ return(bateia._memo('columns')) }}{% endmacro %}
{% macro _known_versions() %}{{ return(bateia._memo('versions')) }}{% endmacro %}
{% macro _known_code() %}{{ return(bateia._memo('code')) }}{% endmacro %}
{% macro _known_private() %}{{ return(bateia._memo('private')) }}{% endmacro %}
{% macro _known_sink() %}{{ return(bateia._memo('sink')) }}{% endmacro %}

{#- The hooks that have run, by name. -#}
{% macro _hooks_done() %}{{ return(bateia._memo('hooks')) }}{% endmacro %}

{#- What a hook is `doing`, and its last `query`, `statements` or `refusal`: the cause, should it fail. -#}
{% macro _step() %}{{ return(bateia._memo('step')) }}{% endmacro %}

{#- For each seed under a contract, by id, the report on its file. -#}
{% macro _files_read() %}{{ return(bateia._memo('files')) }}{% endmacro %}

{#- Each read of a lookup table, by the model's id and the table's name. -#}
{% macro _lookups_read() %}{{ return(bateia._memo('lookups')) }}{% endmacro %}

{#- For each model that ends in `tag()`, by id, the SQL that this added. -#}
{% macro _tags_written() %}{{ return(bateia._memo('tags')) }}{% endmacro %}

{#- For each rule's test, by id: the rule with its arguments as dbt rendered them for the run, and its checks. -#}
{% macro _rules_run() %}{{ return(bateia._memo('rules')) }}{% endmacro %}
{% macro _checks_made() %}{{ return(bateia._memo('checks')) }}{% endmacro %}

{#- In the end hook, for each relation that was frozen, the one that stands for it. -#}
{% macro _stand_ins() %}{{ return(bateia._memo('stand_ins')) }}{% endmacro %}

{#- Whether this invocation has `taken` its turn to write. -#}
{% macro _turn() %}{{ return(bateia._memo('turn')) }}{% endmacro %}

{#- For an engine that must list columns: those of what a model selects from, by its id and that name; and the
    models that are being rendered again to find them. -#}
{% macro _columns_listed() %}{{ return(bateia._memo('listed')) }}{% endmacro %}
{% macro _models_probed() %}{{ return(bateia._memo('probed')) }}{% endmacro %}

{#- What restores set aside, in words, by the model's id. -#}
{% macro _discards() %}{{ return(bateia._memo('discards')) }}{% endmacro %}
