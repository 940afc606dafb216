with categorized as (
    select
        items.order_id,
        items.price,
        items.purchase_year,
        items.purchase_month,
        coalesce(products.category, 'unknown') as category
    from {{ ref('sold_items') }} as items
    left join {{ ref('stg_products') }} as products on items.product_id = products.product_id
),

months as (
    select
        category,
        purchase_year,
        purchase_month,
        count(distinct order_id) as orders,
        count(*) as items,
        cast(sum(price) as decimal(18, 2)) as gmv
    from categorized
    group by category, purchase_year, purchase_month
)

{{ bateia.tag('months') }}
