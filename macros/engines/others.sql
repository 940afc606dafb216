{#- The adapters that have a folder here. One that only inherits from these, as Redshift's does, is another. -#}
{% macro _is_supported() %}{{ return(target.type in ['duckdb', 'postgres', 'spark']) }}{% endmacro %}


{#- Whether the package is to do nothing on this target. No setting turns it off on an engine that it supports. -#}
{% macro _is_off() %}{{ return(not bateia._is_supported() and bateia._switch('skip_other_adapters', false)) }}{% endmacro %}


{#- While dbt parses, it renders every model and test whatever the target, so the refusal waits until they are run. -#}
{% macro _require_engine() %}
    {% if execute and not bateia._is_supported() %}
        {% do bateia._refuse('The target ' ~ target.name ~ ' is on ' ~ target.type ~ ', and bateia runs on duckdb, postgres and spark. '
            ~ ("This uses bateia's SQL, so disable it on that target." if bateia._is_off()
            else 'To build there without bateia, and so with none of its rules and no release, set the var skip_other_adapters: true.')) %}
    {% endif %}
    {{ return('') }}
{% endmacro %}


{#- The part of the interface that models and rules use. -#}
{% macro default___string(a, b=none, c=none) %}{{ return(bateia._require_engine()) }}{% endmacro %}
{% macro default___quoted(a, b=none, c=none) %}{{ return(bateia._require_engine()) }}{% endmacro %}
{% macro default___type(a, b=none, c=none) %}{{ return(bateia._require_engine()) }}{% endmacro %}
{% macro default___type_of(a, b=none, c=none) %}{{ return(bateia._require_engine()) }}{% endmacro %}
{% macro default___full_match(a, b=none, c=none) %}{{ return(bateia._require_engine()) }}{% endmacro %}
{% macro default___is_in(a, b=none, c=none) %}{{ return(bateia._require_engine()) }}{% endmacro %}
{% macro default___json_object(a, b=none, c=none) %}{{ return(bateia._require_engine()) }}{% endmacro %}
{% macro default___list(a, b=none, c=none) %}{{ return(bateia._require_engine()) }}{% endmacro %}
{% macro default___joined(a, b=none, c=none) %}{{ return(bateia._require_engine()) }}{% endmacro %}
{% macro default___all_but(a, b=none, c=none) %}{{ return(bateia._require_engine()) }}{% endmacro %}
{% macro default___with_lists(a, b=none, c=none) %}{{ return(bateia._require_engine()) }}{% endmacro %}
{% macro default___wide(a, b=none, c=none) %}{{ return(bateia._require_engine()) }}{% endmacro %}
{% macro default___whole_division(a, b=none, c=none) %}{{ return(bateia._require_engine()) }}{% endmacro %}
{% macro default___days(a, b=none, c=none) %}{{ return(bateia._require_engine()) }}{% endmacro %}
{% macro default___raise(a, b=none, c=none) %}{{ return(bateia._require_engine()) }}{% endmacro %}
