{#- Calendar days from one date or time to another. -#}
{% macro days_between(earlier, later) %}
    {{ return(bateia._days('cast(' ~ earlier ~ ' as date)', 'cast(' ~ later ~ ' as date)')) }}
{% endmacro %}
