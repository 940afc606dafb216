{#- Fragments about numbers that differ between engines. The defaults are DuckDB's. -#}

{#- One whole number over another, to six decimals, halves away from zero. Engines round a division
    differently, so this one stays in integers. -#}
{% macro ratio(numerator, denominator) %}
    {% set wide = adapter.dispatch('_wide', 'bateia') %}
    {% set top, bottom = wide(numerator), wide(denominator) %}
    {% set millionths = adapter.dispatch('_whole_division', 'bateia')(
        'abs(' ~ top ~ ') * 2000000 + ' ~ bottom, 'nullif(2 * ' ~ bottom ~ ', 0)') %}
    {{ return('cast(cast(case when ' ~ top ~ ' < 0 then -1 else 1 end * ' ~ millionths
        ~ ' as bigint) * 0.000001 as decimal(9, 6))') }}
{% endmacro %}

{% macro default___wide(number) %}
    {{ return('cast(' ~ number ~ ' as hugeint)') }}
{% endmacro %}

{% macro default___whole_division(top, bottom) %}
    {{ return('((' ~ top ~ ') // ' ~ bottom ~ ')') }}
{% endmacro %}


{#- One row: `row_count`, and `total` as text: the sums of each half of the md5 of `text`, where a half is
    read as an unsigned little-endian number. Sums do not depend on row order. -#}
{% macro _hash_total(text, relation) %}
    {{ return(adapter.dispatch('_hash_total', 'bateia')(text, relation)) }}
{% endmacro %}

{% macro default___hash_total(text, relation) %}
    select
        count(*) as row_count,
        concat_ws(' ', sum(cast(row_hash & 18446744073709551615 as ubigint)), sum(cast(row_hash >> 64 as ubigint)))
            as total
    from (select md5_number({{ text }}) as row_hash from {{ relation }})
{% endmacro %}


{#- Calendar days from one date or time to another. -#}
{% macro days_between(earlier, later) %}
    {{ return(adapter.dispatch('days_between', 'bateia')('cast(' ~ earlier ~ ' as date)', 'cast(' ~ later ~ ' as date)')) }}
{% endmacro %}

{% macro default__days_between(earlier, later) %}
    {{ return('cast(' ~ later ~ ' - ' ~ earlier ~ ' as bigint)') }}
{% endmacro %}
