-- The ledger's totals equal the files', and its counted items equal GMV.
with ledger as (
    select * from {{ ref('ledger') }}
),

expected as (
    select
        'order_items' as total,
        count(*) as row_count,
        sum(price) as amount
    from {{ ref('olist_order_items_dataset') }}
    union all
    select
        'freight' as total,
        count(*) as row_count,
        sum(freight_value) as amount
    from {{ ref('olist_order_items_dataset') }}
    union all
    select
        'payments' as total,
        count(*) as row_count,
        sum(payment_value) as amount
    from {{ ref('olist_order_payments_dataset') }}
    union all
    select
        'gmv' as total,
        sum(items) as row_count,
        sum(gmv) as amount
    from {{ ref('category_monthly') }}
),

compared as (
    select
        expected.total,
        coalesce(expected.row_count, 0) as expected_rows,
        coalesce(sum(ledger.rows), 0) as ledger_rows,
        coalesce(expected.amount, 0) as expected_amount,
        coalesce(sum(ledger.amount), 0) as ledger_amount
    from expected
    left join ledger
        on
            expected.total = ledger.source
            or (expected.total = 'gmv' and ledger.source = 'order_items' and ledger.outcome = 'counted')
    group by expected.total, expected.row_count, expected.amount
)

select * from compared
where expected_rows != ledger_rows or expected_amount != ledger_amount
