with seller_orders as (
    select
        seller_id,
        order_id,
        purchase_year,
        purchase_month,
        delivered_on_time,
        count(*) as items,
        sum(price) as gmv
    from {{ ref('sold_items') }}
    group by seller_id, order_id, purchase_year, purchase_month, delivered_on_time
),

months as (
    select
        seller_id,
        purchase_year,
        purchase_month,
        count(*) as orders,
        cast(sum(items) as bigint) as items,
        cast(sum(gmv) as decimal(18, 2)) as gmv,
        count(delivered_on_time) as delivered_orders,
        count(case when delivered_on_time then 1 end) as on_time_orders
    from seller_orders
    group by seller_id, purchase_year, purchase_month
),

rated as (
    select
        months.seller_id,
        sellers.seller_state,
        months.purchase_year,
        months.purchase_month,
        months.orders,
        months.items,
        months.gmv,
        months.delivered_orders,
        months.on_time_orders,
        {{ bateia.ratio('months.on_time_orders', 'months.delivered_orders') }} as on_time_rate
    from months
    left join {{ ref('stg_sellers') }} as sellers on months.seller_id = sellers.seller_id
)

{{ bateia.tag('rated') }}
