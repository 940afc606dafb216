{#- One whole number over another, to six decimals, halves away from zero. Engines round a division
    differently, so this one stays in integers. -#}
{% macro ratio(numerator, denominator) %}
    {% set top, bottom = bateia._wide(numerator), bateia._wide(denominator) %}
    {% set millionths = bateia._whole_division('abs(' ~ top ~ ') * 2000000 + ' ~ bottom, 'nullif(2 * ' ~ bottom ~ ', 0)') %}
    {{ return('cast(cast(case when ' ~ top ~ ' < 0 then -1 else 1 end * ' ~ millionths
        ~ ' as bigint) * 0.000001 as decimal(9, 6))') }}
{% endmacro %}
