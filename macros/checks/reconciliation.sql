{#- For each key, what was read and what arrived of each measure. Grouping a union treats null keys as
    equal, and counts a doubled row twice. With no key there is one row. -#}
{% macro _reconciled_by_key(rule, input, input_where, key, measures, rejected) %}
    {% set tagger = bateia._project().tagger.get(rule.table.unique_id) %}
    {% set arrivals = [rule.table.relation_name] %}
    {% if rejected is not none %}
        {% do arrivals.append(rejected) %}
    {% elif tagger and tagger.unique_id != rule.table.unique_id %}
        {% do arrivals.append('(select * from ' ~ tagger.relation_name ~ ' where _failed_rules is not null) as set_aside') %}
    {% endif %}
    select
        {% for column in key %}{{ bateia._name(column) }}, {% endfor %}
        {%- for measure in measures %}
        coalesce(sum(read_{{ loop.index }}), 0) as read_{{ loop.index }},
        coalesce(sum(arrived_{{ loop.index }}), 0) as arrived_{{ loop.index }}{{ ',' if not loop.last }}
        {%- endfor %}
    from (
        select
            {% for column, source in key.items() %}{{ bateia._column_or_sql(source) }} as {{ bateia._name(column) }}, {% endfor %}
            {%- for measure in measures %}
            {{ measure.input }} as read_{{ loop.index }}, null as arrived_{{ loop.index }}{{ ',' if not loop.last }}
            {%- endfor %}
        from {{ input }}
        where {{ input_where or 'true' }}
        {%- for relation in arrivals %}
        union all
        select
            {% for column in key %}{{ bateia._name(column) }}, {% endfor %}
            {%- for measure in measures %}null, {{ measure.here }}{{ ', ' if not loop.last }}{% endfor %}
        from {{ relation }}
        where {{ rule.where or 'true' }}
        {%- endfor %}
    ) as sides
    {% if key %}group by {{ range(1, key | length + 1) | join(', ') }}{% endif %}
{% endmacro %}


{% macro _judge_reconciliation(rule, by_key, key, measures, allowed) %}
    {% set sql %}
        select
            {%- for measure in measures %}
            {% set read, arrived = 'read_' ~ loop.index, 'arrived_' ~ loop.index %}
            coalesce(sum({{ read }}), 0), coalesce(sum({{ arrived }}), 0),
            coalesce(sum(greatest({{ read }} - {{ arrived }}, 0)), 0),
            coalesce(sum(greatest({{ arrived }} - {{ read }}, 0)), 0),
            count(case when {{ read }} <> {{ arrived }} then 1 end),
            {%- endfor %}
            count(*)
        from ({{ by_key }}) as by_key
    {% endset %}
    {% set totals = run_query(sql)[0] | list %}

    {% set checks = [] %}
    {% for measure in measures %}
        {% set read, arrived, short, over, keys = totals[loop.index0 * 5:loop.index * 5] %}
        {% if measure.column %}
            {% set wrong = short + over if bateia._exceeds(allowed.get(measure.column, {}), short + over, read | abs) else 0 %}
            {% set fields = {'failed_rows': keys | int, 'total_rows': totals[-1] | int} if key else {} %}
        {% else %}
            {% set wrong = (short if bateia._exceeds(allowed.get('lost', {}), short, read) else 0)
                + (over if bateia._exceeds(allowed.get('gained', {}), over, read) else 0) %}
            {% set fields = {'failed_rows': (short + over) | int, 'total_rows': read | int} %}
        {% endif %}

        {% set words = [bateia._figure(read) ~ ' read', bateia._figure(arrived) ~ ' arrived'] %}
        {% if short %}{% do words.append(bateia._figure(short) ~ (' short' if measure.column else ' lost')) %}{% endif %}
        {% if over %}{% do words.append(bateia._figure(over) ~ (' over' if measure.column else ' gained')) %}{% endif %}
        {% set failures = bateia._differing_keys(by_key, key, loop.index) if key and keys else [] %}
        {% do checks.append(bateia._check(rule, bateia._status(rule.limits, wrong, read | abs), dict(fields,
            rule=bateia._check_names(rule)[loop.index0], column_name=measure.column, failures=failures,
            detail=words | join(', ') ~ '.' ~ (' First: ' ~ bateia._examples(failures) ~ '.' if failures else '')))) %}
    {% endfor %}
    {{ return(checks) }}
{% endmacro %}


{% macro _differing_keys(by_key, key, index) %}
    {% set sql %}
        select {{ bateia._pairs(key) }}, cast(read_{{ index }} as string), cast(arrived_{{ index }} as string)
        from ({{ by_key }}) as by_key
        where read_{{ index }} <> arrived_{{ index }}
        order by {% for column in key %}{{ bateia._name(column) }} nulls last{{ ', ' if not loop.last }}{% endfor %}
        limit 20
    {% endset %}
    {% set failures = [] %}
    {% for row in run_query(sql) %}
        {% do failures.append({'row_key': row[0], 'found': row[1] ~ ' read, ' ~ row[2] ~ ' arrived'}) %}
    {% endfor %}
    {{ return(failures) }}
{% endmacro %}
