with months as (
    select
        category,
        purchase_year,
        purchase_month,
        count(distinct order_id) as orders,
        count(*) as items,
        cast(sum(price) as decimal(18, 2)) as gmv
    from {{ ref('sold_items') }}
    group by category, purchase_year, purchase_month
)

{{ bateia.tag('months') }}
