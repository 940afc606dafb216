with results as (
    select
        checks.table_name,
        checks.rule,
        runs.started_at,
        max(checks.status != 'pass') as caught,
        sum(checks.failed_rows) as failed_rows
    from quality.checks as checks
    inner join quality.runs as runs on checks.run_id = runs.run_id
    where checks.status != 'skipped'
    group by checks.table_name, checks.rule, runs.run_id, runs.started_at
)

select
    table_name,
    rule,
    count(*) as runs,
    count(case when caught then 1 end) as runs_not_passed,
    max(case when caught then failed_rows end) as most_rows,
    max(case when caught then started_at end) as last_seen
from results
group by table_name, rule
having runs_not_passed > 0
order by runs_not_passed desc, most_rows desc, table_name asc, rule asc
