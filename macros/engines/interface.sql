{#- All that an engine must supply, as `<adapter>__<name>` in its own folder. Nothing outside engines/ names one. -#}

{#- A string literal, and a quoted name. Call them through `_literal` and `_name`. -#}
{% macro _string(text) %}{{ return(adapter.dispatch('_string', 'bateia')(text)) }}{% endmacro %}
{% macro _quoted(name) %}{{ return(adapter.dispatch('_quoted', 'bateia')(name)) }}{% endmacro %}

{#- The engine's name for text, double or another type of the sink. -#}
{% macro _type(name) %}{{ return(adapter.dispatch('_type', 'bateia')(name)) }}{% endmacro %}

{#- The name of a value's type, in lower case. -#}
{% macro _type_of(value) %}{{ return(adapter.dispatch('_type_of', 'bateia')(value)) }}{% endmacro %}

{#- Whether a whole text matches a regular expression. -#}
{% macro _full_match(value, pattern) %}{{ return(adapter.dispatch('_full_match', 'bateia')(value, pattern)) }}{% endmacro %}

{#- Whether a value is among those of a query, which has one column and no nulls. -#}
{% macro _is_in(value, query) %}{{ return(adapter.dispatch('_is_in', 'bateia')(value, query)) }}{% endmacro %}

{#- A JSON object as text, from SQL for its keys and values in turn. -#}
{% macro _json_object(items) %}{{ return(adapter.dispatch('_json_object', 'bateia')(items)) }}{% endmacro %}

{#- A list of the text expressions that are not null, and a list as one text. -#}
{% macro _list(items) %}{{ return(adapter.dispatch('_list', 'bateia')(items)) }}{% endmacro %}
{% macro _joined(list, separator) %}{{ return(adapter.dispatch('_joined', 'bateia')(list, separator)) }}{% endmacro %}

{#- Every column of `rows` but the named ones. The lists in `maybe` go too, if `_with_lists` was selected from. -#}
{% macro _all_but(rows, columns, maybe=[]) %}{{ return(adapter.dispatch('_all_but', 'bateia')(rows, columns, maybe)) }}{% endmacro %}
{% macro _with_lists(rows, names) %}{{ return(adapter.dispatch('_with_lists', 'bateia')(rows, names)) }}{% endmacro %}

{#- An integer of 38 digits; a division that drops the remainder; the days between two dates. -#}
{% macro _wide(number) %}{{ return(adapter.dispatch('_wide', 'bateia')(number)) }}{% endmacro %}
{% macro _whole_division(top, bottom) %}{{ return(adapter.dispatch('_whole_division', 'bateia')(top, bottom)) }}{% endmacro %}
{% macro _days(earlier, later) %}{{ return(adapter.dispatch('_days', 'bateia')(earlier, later)) }}{% endmacro %}

{#- A number as decimal(18, 2), or null where it does not fit. -#}
{% macro _try_money(number) %}{{ return(adapter.dispatch('_try_money', 'bateia')(number)) }}{% endmacro %}

{#- A condition that joins on equal keys by their hashes, and is the `error` unless their types are `alike`. -#}
{% macro _join_on(own, given, alike, error) %}{{ return(adapter.dispatch('_join_on', 'bateia')(own, given, alike, error)) }}{% endmacro %}

{#- A condition that raises an error, and a statement that does so when dbt runs it as a hook. -#}
{% macro _raise(message) %}{{ return(adapter.dispatch('_raise', 'bateia')(message)) }}{% endmacro %}
{% macro _failing_statement(message) %}{{ return(adapter.dispatch('_failing_statement', 'bateia')(message)) }}{% endmacro %}

{#- An error of the engine's, without what only its developers need. -#}
{% macro _error_text(error) %}{{ return(adapter.dispatch('_error_text', 'bateia')(error | string)) }}{% endmacro %}

{#- A value as the text that a digest hashes, which is the same on every engine. -#}
{% macro _digest_cell(column, type) %}{{ return(adapter.dispatch('_digest_cell', 'bateia')(column, type)) }}{% endmacro %}

{#- A value of any type as text that no other value of the type shares. -#}
{% macro _exact_text(column, type) %}{{ return(adapter.dispatch('_exact_text', 'bateia')(column, type)) }}{% endmacro %}

{#- A query for one row: the row count and then, for each text, the sums of the two halves of its md5, joined by a
    space. A half is read as an unsigned little-endian number. Sums do not depend on the order of the rows. -#}
{% macro _hash_totals(texts, rows) %}{{ return(adapter.dispatch('_hash_totals', 'bateia')(texts, rows)) }}{% endmacro %}

{#- Readies the engine for a run, and returns its version. -#}
{% macro _prepare_engine(settings) %}{{ return(adapter.dispatch('_prepare_engine', 'bateia')(settings)) }}{% endmacro %}

{#- Waits until no other command writes, or fails if this one had the turn and has lost it; and gives the turn up.
    An engine that is locked before dbt starts has nothing to do. -#}
{% macro _take_turn() %}{% do adapter.dispatch('_take_turn', 'bateia')() %}{% endmacro %}
{% macro _end_turn() %}{% do adapter.dispatch('_end_turn', 'bateia')() %}{% endmacro %}

{#- Whether statements can be undone, and rows deleted. -#}
{% macro _has_transactions() %}{{ return(adapter.dispatch('_has_transactions', 'bateia')()) }}{% endmacro %}

{#- Runs statements in one transaction, which `ending` commits or rolls back. Call it through `_atomically`. -#}
{% macro _transaction(statements, ending) %}{% do adapter.dispatch('_transaction', 'bateia')(statements, ending) %}{% endmacro %}

{#- The warehouse's schemas; the tables and views of one; and the columns of anything that can be selected from. -#}
{% macro _schemas() %}{{ return(adapter.dispatch('_schemas', 'bateia')()) }}{% endmacro %}
{% macro _tables(schema) %}{{ return(adapter.dispatch('_tables', 'bateia')(schema)) }}{% endmacro %}
{% macro _describe(rows) %}{{ return(adapter.dispatch('_describe', 'bateia')(rows)) }}{% endmacro %}

{#- The rows of a source that is a stored table, if the catalogue tells them for free. -#}
{% macro _stored_rows(node) %}{{ return(adapter.dispatch('_stored_rows', 'bateia')(node)) }}{% endmacro %}

{#- Whether a table gives its rows in the order that they were added. Only speed depends on it. -#}
{% macro _keeps_row_order() %}{{ return(adapter.dispatch('_keeps_row_order', 'bateia')()) }}{% endmacro %}

{#- The body of a common table expression that many later ones read. `steps` are those before it. -#}
{% macro _once(query, steps=none) %}{{ return(adapter.dispatch('_once', 'bateia')(query, steps)) }}{% endmacro %}

{#- `_query`, for a query over steps whose size a planner cannot estimate. Only speed depends on it. -#}
{% macro _query_unsized(sql) %}{{ return(adapter.dispatch('_query_unsized', 'bateia')(sql)) }}{% endmacro %}

{#- A select over a JSON array of objects, with the given columns and types. -#}
{% macro _rows_from_json(json, columns) %}{{ return(adapter.dispatch('_rows_from_json', 'bateia')(json, columns)) }}{% endmacro %}

{#- The table that holds the rows of a table of the sink, and the statements that make views where that is another. -#}
{% macro _stored_as(table) %}{{ return(adapter.dispatch('_stored_as', 'bateia')(table)) }}{% endmacro %}
{% macro _sink_views() %}{{ return(adapter.dispatch('_sink_views', 'bateia')()) }}{% endmacro %}

{#- A statement that sets columns of the runs that meet a condition. -#}
{% macro _set_runs(values, condition) %}{{ return(adapter.dispatch('_set_runs', 'bateia')(values, condition)) }}{% endmacro %}

{#- Statements that give a table the rows of another with the same columns. -#}
{% macro _refill(table, other) %}{{ return(adapter.dispatch('_refill', 'bateia')(table, other)) }}{% endmacro %}

{#- What an incremental model or a snapshot uses that the engine could not restore, in words; or none. -#}
{% macro _unrestorable(node) %}{{ return(adapter.dispatch('_unrestorable', 'bateia')(node)) }}{% endmacro %}

{#- Statements that point a published schema's views at the `tables` of a release, in place of those `before`. -#}
{% macro _point_views(schema, release, tables, before) %}{{ return(adapter.dispatch('_point_views', 'bateia')(schema, release, tables, before)) }}{% endmacro %}

{#- Follows every recorded switch. Only an engine with no transactions has anything left to do by then. -#}
{% macro _settle_views(schema) %}{% do adapter.dispatch('_settle_views', 'bateia')(schema) %}{% endmacro %}

{#- A statement that comments on a view, or on a column of it; or none. -#}
{% macro _comment(view, column, text) %}{{ return(adapter.dispatch('_comment', 'bateia')(view, column, text)) }}{% endmacro %}

{#- The rows of exactly this Parquet file, for a from clause, with `label` as their `_source_file`. -#}
{% macro _parquet(path, label) %}{{ return(adapter.dispatch('_parquet', 'bateia')(path, label)) }}{% endmacro %}

{#- Whether macros can reach the Python package, and the call, which gains an `answer` or an `error`. -#}
{% macro _has_python() %}{{ return(adapter.dispatch('_has_python', 'bateia')()) }}{% endmacro %}
{% macro _call_python(call) %}{% do adapter.dispatch('_call_python', 'bateia')(call) %}{% endmacro %}

{#- Whether the intake reads a file straight into its seed's table, and so can tell that this still holds it. -#}
{% macro _reads_in_place() %}{{ return(adapter.dispatch('_reads_in_place', 'bateia')()) }}{% endmacro %}
