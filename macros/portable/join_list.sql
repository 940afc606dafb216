{#- A list of texts as one text. -#}
{% macro join_list(list, separator) %}
    {{ return(bateia._joined(list, bateia._literal(separator))) }}
{% endmacro %}
