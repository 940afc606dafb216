{% macro duckdb___wide(number) %}{{ return('cast(' ~ number ~ ' as hugeint)') }}{% endmacro %}

{% macro duckdb___whole_division(top, bottom) %}{{ return('((' ~ top ~ ') // ' ~ bottom ~ ')') }}{% endmacro %}

{% macro duckdb___days(earlier, later) %}{{ return('cast(' ~ later ~ ' - ' ~ earlier ~ ' as bigint)') }}{% endmacro %}

{% macro duckdb___try_money(number) %}{{ return('try_cast(' ~ number ~ ' as decimal(18, 2))') }}{% endmacro %}


{#- Engines print a double differently, so its bits stand for it, with one zero and one NaN. -#}
{% macro duckdb___digest_cell(column, type) %}
    {% if type in ['varchar', 'varchar[]'] %}
        {{ return(bateia._counted(column if type == 'varchar' else bateia.join_list(column, ','))) }}
    {% elif type in ['double', 'float'] %}
        {{ return('case when isnan(' ~ column ~ ") then '9221120237041090560' else cast(cast(cast(cast(" ~ column
            ~ ' as double) + 0 as bit) as bigint) as text) end') }}
    {% endif %}
    {{ return('cast(' ~ ('epoch_us(' ~ column ~ ')' if type == 'timestamp with time zone' else column) ~ ' as text)') }}
{% endmacro %}


{#- DuckDB quotes the texts inside a list or a struct. A union's value prints without its member's name. -#}
{% macro duckdb___exact_text(column, type) %}
    {{ return('cast(' ~ ('to_json(' ~ column ~ ')' if 'union(' in type or 'variant' in type else column) ~ ' as text)') }}
{% endmacro %}


{% macro duckdb___hash_totals(texts, rows) %}
    select
        count(*)
        {%- for text in texts %},
        concat_ws(
            ' ',
            sum(cast(hash_{{ loop.index }} & 18446744073709551615 as ubigint)),
            sum(cast(hash_{{ loop.index }} >> 64 as ubigint))
        ) as total_{{ loop.index }}
        {%- endfor %}
    from (
        select {% for text in texts %}md5_number({{ text }}) as hash_{{ loop.index }}, {% endfor %}
        from {{ rows }}
    )
{% endmacro %}
