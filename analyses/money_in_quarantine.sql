select
    source,
    reason,
    sum(rows) as rows,
    sum(amount) as amount
from published.ledger
where outcome = 'quarantined'
group by source, reason
order by sum(amount) desc, source asc, reason asc

-- depends_on: {{ ref('ledger') }}
