{#- Drops all releases but the `keep` that were live most recently and the last trial, and what a dead run
    left half copied. Their records stay. -#}
{% macro _prune_releases(keep) %}
    {% set sql %}
        with made as (
            select run_id, is_trial, row_number() over (partition by is_trial order by latest desc) as age
            from (
                select run_id, event = 'trial' as is_trial, max(sequence) as latest
                from quality.releases
                where event <> 'pruned'
                group by run_id, event = 'trial'
            ) as last_events
        )

        select runs.run_id, made.age is not null as released
        from quality.runs as runs
        left join made on runs.run_id = made.run_id
        where
            coalesce(made.age > case when made.is_trial then 1 else {{ keep }} end, true)
            and runs.run_id <> coalesce(({{ bateia._live_run_sql() }}), '')
    {% endset %}
    {% set schemas, statements = bateia._schemas(), [] %}
    {% for row in run_query(sql) if bateia._release_schema(row[0]) in schemas %}
        {% do statements.append('drop schema ' ~ bateia._release_schema(row[0]) ~ ' cascade') %}
        {% if row[1] %}{% do statements.append(bateia._release_event('pruned', row[0])) %}{% endif %}
    {% endfor %}
    {% if statements %}{% do bateia._atomically(statements) %}{% endif %}
{% endmacro %}
