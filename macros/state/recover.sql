{#- Gives an incremental model or a snapshot the rows that its last restore discarded, so that the next build carries
    on from them, and tests them: `dbt run-operation bateia.recover --args '{model: events}'`. -#}
{% macro recover(model) %}
    {% do bateia._open_warehouse(bateia._settings()) %}
    {% set stateful = bateia._plan().stateful %}
    {% set node = stateful | selectattr('name', 'eq', model) | first | default(none) %}
    {% if not node %}
        {% do bateia._refuse(bateia._unknown('incremental model or snapshot', model, stateful | map(attribute='name') | list)) %}
    {% endif %}
    {% set found = bateia._records("select * from quality.states where event = 'discarded' and relation = "
        ~ bateia._literal(bateia._place(node)) ~ ' order by sequence desc limit 1') %}
    {% if not found %}{% do bateia._refuse('No restore has discarded anything of ' ~ model ~ '.') %}{% endif %}

    {% set batches = bateia._state_logs()[bateia._place(node)].batches %}
    {% do bateia._atomically([bateia._insert_marks([bateia._mark(node, 'trying', batches)])]) %}
    {% do bateia._put_back(node, found[0], batches) %}
    {% do bateia._atomically([bateia._insert_marks([bateia._mark(node, 'recovered', fromjson(found[0].batches))])]) %}
    {% do bateia._say(model ~ ' has the ' ~ bateia._figure(found[0].rows) ~ ' rows of ' ~ bateia._store() ~ '.' ~ found[0].version
        ~ ' again. The next build carries on from them.') %}
    {% do bateia._end_turn() %}
{% endmacro %}
