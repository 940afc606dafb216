{% test reconcile(model, to=none, to_where=none, key=none, rows=true, sums={}, rejected=none, tolerance=0) %}
    {% do bateia._known_arguments(kwargs, ['to', 'to_where', 'key', 'rows', 'sums', 'rejected', 'tolerance']) %}
    {% do bateia._require(rows is boolean or rows is string, 'rows must be true, false or an SQL expression.') %}
    {% set sums, key = bateia._both_sides(sums), bateia._both_sides(key) %}
    {% do bateia._require(rows or sums, 'with rows: false, give sums.') %}

    {#- A measure is one check: what it adds up here and in the input, and how far they may differ. -#}
    {% set input = modules.re.sub('^stg_', '', bateia._target_name()) %}
    {% set tolerances = tolerance if tolerance is mapping else dict.fromkeys(['lost', 'gained'] + sums | list, tolerance) %}
    {% set allowed = {} %}
    {% for name, given in tolerances.items() %}
        {% do bateia._choice('tolerance', name, ['lost', 'gained'] + sums | list) %}
        {% do allowed.update({name: bateia._limit('tolerance', given)}) %}
    {% endfor %}
    {% set measures = [] %}
    {% if rows %}
        {% do measures.append({'name': 'rows_from_' ~ input, 'column': none, 'here': '1' if rows is true else rows, 'input': '1'}) %}
    {% endif %}
    {% for column, source in sums.items() %}
        {% do measures.append({
            'name': column ~ '_sum_from_' ~ input, 'column': column,
            'here': bateia._name(column), 'input': bateia._column_or_sql(source)}) %}
    {% endfor %}

    {% set rule = bateia._declare('reconcile', kwargs, [], {
        'parts': measures | map(attribute='name') | list, 'expects': 'What was read from ' ~ input ~ ' must arrive'}) %}
    {% if not execute %}{{ return('') }}{% endif %}

    {% set by_key = bateia._reconciled_by_key(rule, to, to_where, key, measures, rejected) %}
    {% if not bateia._measuring() %}{{ return(bateia._unmeasured(by_key)) }}{% endif %}
    {{ bateia._verdict(bateia._judge_reconciliation(rule, by_key, key | list, measures, allowed)) }}
{% endtest %}


{#- A name, a list of names or a mapping, as a mapping from this table's columns to the input's. -#}
{% macro _both_sides(given) %}
    {% if given is mapping %}{{ return(given) }}{% endif %}
    {{ return(dict(zip(bateia._as_list(given), bateia._as_list(given)))) }}
{% endmacro %}


{% macro _column_or_sql(text) %}
    {{ return(bateia._name(text) if modules.re.fullmatch('[A-Za-z_][A-Za-z0-9_]*', text | string) else '(' ~ text ~ ')') }}
{% endmacro %}
