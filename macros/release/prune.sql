{#- Drops what nothing needs any more, and what a dead run left. The records stay. After a publish, that includes all
    releases of this schema but the `keep_releases` that were live most recently; and after any, all trials but the last. -#}
{% macro _prune(made) %}
    {% set keep = bateia._settings().keep_releases | int %}
    {% set sql %}
        with made as (
            select run_id, is_trial, row_number() over (partition by is_trial order by latest desc) as age
            from (
                select run_id, event = 'trial' as is_trial, max(sequence) as latest
                from {{ bateia._events() }}
                where event <> 'pruned'
                group by run_id, event = 'trial'
            ) as last_events
        )

        select run_id, true as released
        from made
        where case when is_trial then age > 1 else {{ bateia._literal(made == 'published') }} and age > {{ keep }} end
        union all
        select run_id, false from quality.runs where run_id not in (select run_id from quality.releases)
    {% endset %}
    {% do bateia._drop_scratch() %}
    {% set schemas, statements = bateia._schemas(), [] %}
    {% for run_id, released in bateia._query(sql) if bateia._release_schema(run_id) in schemas %}
        {% do statements.extend(['drop schema ' ~ bateia._release_schema(run_id) ~ ' cascade', bateia._release_event('pruned', run_id) if released]) %}
    {% endfor %}
    {% do bateia._atomically(statements) %}

    {% set stored, wanted, statements = bateia._tables(bateia._store()), {}, [] %}
    {% for version, base in bateia._query(bateia._wanted_versions(keep)) %}
        {% do wanted.update(dict.fromkeys([version] + ([base, bateia._added_in(version)] if base else []))) %}
    {% endfor %}
    {% for version in stored if version not in wanted and modules.re.fullmatch('.*_[0-9a-f]{12}_[0-9]+', version) %}
        {% do statements.append('drop ' ~ ('view ' if bateia._added_in(version) in stored else 'table ') ~ bateia._in(bateia._store(), version)) %}
    {% endfor %}
    {% do bateia._atomically(statements) %}
{% endmacro %}


{#- The versions in any schema's kept releases; those that a restore may go back to; the last `keep` that restores
    discarded; and a table's baseline, while a rollback can reach a release that lacks the table. -#}
{% macro _wanted_versions(keep) %}
    with kept as (
        select run_id, min(happened_at) as made_at
        from quality.releases
        group by run_id
        having count(case when event = 'pruned' then 1 end) = 0
    ),

    long_published as (
        select manifests.relation
        from quality.manifests as manifests
        inner join quality.releases as releases on manifests.run_id = releases.run_id
        where releases.event = 'published' and manifests.version is not null and releases.happened_at <= (select min(made_at) from kept)
    ),

    marks as (
        select
            *,
            max(case when event in ('baseline', 'accepted', 'rolled_back') then sequence end) over (partition by relation) as trusted,
            row_number() over (partition by relation, event order by sequence desc) as age
        from quality.states
    )

    select manifests.version, manifests.base from quality.manifests as manifests inner join kept on manifests.run_id = kept.run_id
    union
    select version, base
    from marks
    where
        sequence = trusted
        or (event = 'saved' and age = 1 and sequence > trusted)
        or (event = 'discarded' and age <= {{ keep }})
        or (event = 'baseline' and relation not in (select relation from long_published))
{% endmacro %}
