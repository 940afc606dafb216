{#- All that one invocation remembers between its hooks, models and tests. Each is a dictionary, kept on `graph`,
    which is the one object that they share. They are the macros that are called most, so none calls another. -#}

{#- Worked out once: see `_project`, `_plan`, `_settings`, `_pins`, `_live`, `_columns`, `_freeze`, `_macro_code`, `_private` and `_sink_tables`. -#}
{% macro _known_project() %}{{ return(graph.setdefault('bateia project ' ~ invocation_id, {})) }}{% endmacro %}
{% macro _known_plan() %}{{ return(graph.setdefault('bateia plan ' ~ invocation_id, {})) }}{% endmacro %}
{% macro _known_settings() %}{{ return(graph.setdefault('bateia settings ' ~ invocation_id, {})) }}{% endmacro %}
{% macro _known_pins() %}{{ return(graph.setdefault('bateia pins ' ~ invocation_id, {})) }}{% endmacro %}
{% macro _known_live() %}{{ return(graph.setdefault('bateia live ' ~ invocation_id, {})) }}{% endmacro %}
{% macro _known_columns() %}{{ return(graph.setdefault('bateia columns ' ~ invocation_id, {})) }}{% endmacro %}
{% macro _known_versions() %}{{ return(graph.setdefault('bateia versions ' ~ invocation_id, {})) }}{% endmacro %}
{% macro _known_code() %}{{ return(graph.setdefault('bateia code ' ~ invocation_id, {})) }}{% endmacro %}
{% macro _known_private() %}{{ return(graph.setdefault('bateia private ' ~ invocation_id, {})) }}{% endmacro %}
{% macro _known_sink() %}{{ return(graph.setdefault('bateia sink ' ~ invocation_id, {})) }}{% endmacro %}

{#- For each rule, by id, the columns that it was last found to fit. -#}
{% macro _known_fits() %}{{ return(graph.setdefault('bateia fits ' ~ invocation_id, {})) }}{% endmacro %}

{#- The hooks that have run, by name. -#}
{% macro _hooks_done() %}{{ return(graph.setdefault('bateia hooks ' ~ invocation_id, {})) }}{% endmacro %}

{#- What a hook is `doing`, and its last `query`, `statements` or `refusal`: the cause, should it fail. -#}
{% macro _step() %}{{ return(graph.setdefault('bateia step ' ~ invocation_id, {})) }}{% endmacro %}

{#- For each seed under a contract, by id, the report on its file. -#}
{% macro _files_read() %}{{ return(graph.setdefault('bateia files ' ~ invocation_id, {})) }}{% endmacro %}

{#- Each read of a lookup table, by the model's id and the table's name. -#}
{% macro _lookups_read() %}{{ return(graph.setdefault('bateia lookups ' ~ invocation_id, {})) }}{% endmacro %}

{#- For each model that ends in `tag()`, by id, the SQL that this added. -#}
{% macro _tags_written() %}{{ return(graph.setdefault('bateia tags ' ~ invocation_id, {})) }}{% endmacro %}

{#- For each rule's test, by id: the rule with its arguments as dbt rendered them for the run, and its checks. -#}
{% macro _rules_run() %}{{ return(graph.setdefault('bateia rules ' ~ invocation_id, {})) }}{% endmacro %}
{% macro _checks_made() %}{{ return(graph.setdefault('bateia checks ' ~ invocation_id, {})) }}{% endmacro %}

{#- In the end hook, for each relation that was frozen, the one that stands for it. -#}
{% macro _stand_ins() %}{{ return(graph.setdefault('bateia stand_ins ' ~ invocation_id, {})) }}{% endmacro %}

{#- Whether this invocation has `taken` its turn to write. -#}
{% macro _turn() %}{{ return(graph.setdefault('bateia turn ' ~ invocation_id, {})) }}{% endmacro %}

{#- For an engine that must list columns: those of what a model selects from, by its id and that name; and the
    models that are being rendered again to find them. -#}
{% macro _columns_listed() %}{{ return(graph.setdefault('bateia listed ' ~ invocation_id, {})) }}{% endmacro %}
{% macro _models_probed() %}{{ return(graph.setdefault('bateia probed ' ~ invocation_id, {})) }}{% endmacro %}

{#- What restores set aside, in words, by the model's id. -#}
{% macro _discards() %}{{ return(graph.setdefault('bateia discards ' ~ invocation_id, {})) }}{% endmacro %}
