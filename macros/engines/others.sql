{#- The adapters that have a folder here. One that only inherits from these, as Redshift's does, is another. -#}
{% macro _is_supported() %}{{ return(target.type in ['duckdb', 'postgres', 'spark']) }}{% endmacro %}


{#- Whether the package is to do nothing on this target. No setting turns it off on an engine that it supports. -#}
{% macro _is_off() %}{{ return(not bateia._is_supported() and bateia._switch('skip_other_adapters', false)) }}{% endmacro %}


{#- While dbt parses, it renders every model and test whatever the target, so the refusal waits until they are run. -#}
{% macro _require_engine(arguments=none) %}
    {% if execute and not bateia._is_supported() %}
        {% do bateia._refuse('The target ' ~ target.name ~ ' is on ' ~ target.type ~ ', and bateia runs on duckdb, postgres and spark. '
            ~ ("This uses bateia's SQL, so disable it on that target." if bateia._is_off()
            else 'To build there without bateia, and so with none of its rules and no release, set the var skip_other_adapters: true.')) %}
    {% endif %}
    {{ return('') }}
{% endmacro %}


{#- dbt wants a version of each macro of the interface before it runs anything. -#}
{% macro default___string() %}{{ return(bateia._require_engine(varargs)) }}{% endmacro %}
{% macro default___quoted() %}{{ return(bateia._require_engine(varargs)) }}{% endmacro %}
{% macro default___type() %}{{ return(bateia._require_engine(varargs)) }}{% endmacro %}
{% macro default___type_of() %}{{ return(bateia._require_engine(varargs)) }}{% endmacro %}
{% macro default___full_match() %}{{ return(bateia._require_engine(varargs)) }}{% endmacro %}
{% macro default___is_in() %}{{ return(bateia._require_engine(varargs)) }}{% endmacro %}
{% macro default___json_object() %}{{ return(bateia._require_engine(varargs)) }}{% endmacro %}
{% macro default___list() %}{{ return(bateia._require_engine(varargs)) }}{% endmacro %}
{% macro default___joined() %}{{ return(bateia._require_engine(varargs)) }}{% endmacro %}
{% macro default___all_but() %}{{ return(bateia._require_engine(varargs)) }}{% endmacro %}
{% macro default___with_lists() %}{{ return(bateia._require_engine(varargs)) }}{% endmacro %}
{% macro default___wide() %}{{ return(bateia._require_engine(varargs)) }}{% endmacro %}
{% macro default___whole_division() %}{{ return(bateia._require_engine(varargs)) }}{% endmacro %}
{% macro default___days() %}{{ return(bateia._require_engine(varargs)) }}{% endmacro %}
{% macro default___try_money() %}{{ return(bateia._require_engine(varargs)) }}{% endmacro %}
{% macro default___join_on() %}{{ return(bateia._require_engine(varargs)) }}{% endmacro %}
{% macro default___raise() %}{{ return(bateia._require_engine(varargs)) }}{% endmacro %}
{% macro default___failing_statement() %}{{ return(bateia._require_engine(varargs)) }}{% endmacro %}
{% macro default___error_text() %}{{ return(bateia._require_engine(varargs)) }}{% endmacro %}
{% macro default___digest_cell() %}{{ return(bateia._require_engine(varargs)) }}{% endmacro %}
{% macro default___exact_text() %}{{ return(bateia._require_engine(varargs)) }}{% endmacro %}
{% macro default___hash_totals() %}{{ return(bateia._require_engine(varargs)) }}{% endmacro %}
{% macro default___prepare_engine() %}{{ return(bateia._require_engine(varargs)) }}{% endmacro %}
{% macro default___take_turn() %}{{ return(bateia._require_engine(varargs)) }}{% endmacro %}
{% macro default___end_turn() %}{{ return(bateia._require_engine(varargs)) }}{% endmacro %}
{% macro default___has_transactions() %}{{ return(bateia._require_engine(varargs)) }}{% endmacro %}
{% macro default___transaction() %}{{ return(bateia._require_engine(varargs)) }}{% endmacro %}
{% macro default___schemas() %}{{ return(bateia._require_engine(varargs)) }}{% endmacro %}
{% macro default___tables() %}{{ return(bateia._require_engine(varargs)) }}{% endmacro %}
{% macro default___describe() %}{{ return(bateia._require_engine(varargs)) }}{% endmacro %}
{% macro default___stored_rows() %}{{ return(bateia._require_engine(varargs)) }}{% endmacro %}
{% macro default___rows_from_json() %}{{ return(bateia._require_engine(varargs)) }}{% endmacro %}
{% macro default___stored_as() %}{{ return(bateia._require_engine(varargs)) }}{% endmacro %}
{% macro default___sink_views() %}{{ return(bateia._require_engine(varargs)) }}{% endmacro %}
{% macro default___set_runs() %}{{ return(bateia._require_engine(varargs)) }}{% endmacro %}
{% macro default___refill() %}{{ return(bateia._require_engine(varargs)) }}{% endmacro %}
{% macro default___point_views() %}{{ return(bateia._require_engine(varargs)) }}{% endmacro %}
{% macro default___settle_views() %}{{ return(bateia._require_engine(varargs)) }}{% endmacro %}
{% macro default___comment() %}{{ return(bateia._require_engine(varargs)) }}{% endmacro %}
{% macro default___parquet() %}{{ return(bateia._require_engine(varargs)) }}{% endmacro %}
{% macro default___has_python() %}{{ return(bateia._require_engine(varargs)) }}{% endmacro %}
{% macro default___call_python() %}{{ return(bateia._require_engine(varargs)) }}{% endmacro %}
{% macro default___unrestorable() %}{{ return(bateia._require_engine(varargs)) }}{% endmacro %}
{% macro default___reads_in_place() %}{{ return(bateia._require_engine(varargs)) }}{% endmacro %}
{% macro default___keeps_row_order() %}{{ return(bateia._require_engine(varargs)) }}{% endmacro %}
{% macro default___query_unsized() %}{{ return(bateia._require_engine(varargs)) }}{% endmacro %}
{% macro default___once() %}{{ return(bateia._require_engine(varargs)) }}{% endmacro %}
