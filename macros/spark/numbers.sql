{#- Spark's side of dialect/numbers.sql and sink/digest.sql. -#}

{% macro spark___wide(number) %}
    {{ return('cast(' ~ number ~ ' as decimal(38, 0))') }}
{% endmacro %}


{% macro spark___whole_division(top, bottom) %}
    {{ return('((' ~ top ~ ') div ' ~ bottom ~ ')') }}
{% endmacro %}


{% macro spark__days_between(earlier, later) %}
    {{ return('cast(datediff(' ~ later ~ ', ' ~ earlier ~ ') as bigint)') }}
{% endmacro %}


{% macro spark___hash_total(text, relation) %}
    {% set sums = [] %}
    {% for start in [1, 17] %}
        {% set bytes = [] %}
        {% for place in range(start + 14, start - 1, -2) %}{% do bytes.append('substr(row_hash, ' ~ place ~ ', 2)') %}{% endfor %}
        {% do sums.append('cast(sum(cast(conv(concat(' ~ bytes | join(', ') ~ '), 16, 10) as decimal(38, 0))) as string)') %}
    {% endfor %}
    select count(*) as row_count, concat_ws(' ', {{ sums | join(', ') }}) as total
    from (select md5({{ text }}) as row_hash from {{ relation }})
{% endmacro %}


{#- DuckDB writes a decimal that has no room for an integer digit as .50. -#}
{% macro spark___plain_text(column, type) %}
    {% if type in ['double', 'float'] %}
        {{ return('case when ' ~ column ~ " is not null then reflect('java.lang.Double', 'doubleToLongBits', cast("
            ~ column ~ ' as double) + 0) end') }}
    {% elif modules.re.fullmatch('decimal[(]([0-9]+),\\1[)]', type) %}
        {{ return('replace(cast(' ~ column ~ " as string), '0.', '.')") }}
    {% endif %}
    {{ return('cast(' ~ ('unix_micros(' ~ column ~ ')' if type == 'timestamp' else column) ~ ' as string)') }}
{% endmacro %}
