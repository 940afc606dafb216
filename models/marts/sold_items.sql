{{ config(materialized='view') }}

select
    items.order_id,
    items.seller_id,
    items.price,
    orders.purchase_year,
    orders.purchase_month,
    orders.delivered_on_time,
    coalesce(products.category, 'unknown') as category
from {{ ref('stg_order_items') }} as items
inner join {{ ref('orders_fact') }} as orders on items.order_id = orders.order_id
left join {{ ref('stg_products') }} as products on items.product_id = products.product_id
where orders.order_status not in ('canceled', 'unavailable')
