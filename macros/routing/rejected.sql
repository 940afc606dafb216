{#- The whole SQL of a quarantine model: the rows of a tagged model that a rule set aside. -#}
{% macro rejected(tagged) -%}
select {{ bateia._all_but(tagged, ['_warnings']) }}
from {{ tagged }}
where _failed_rules is not null
{%- endmacro %}
