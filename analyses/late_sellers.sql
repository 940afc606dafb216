with sellers as (
    select
        seller_id,
        seller_state,
        sum(delivered_orders) as delivered_orders,
        sum(delivered_orders - on_time_orders) as late_orders,
        sum(gmv) as gmv
    from published.seller_monthly
    group by seller_id, seller_state
)

select
    seller_id,
    seller_state,
    late_orders,
    delivered_orders,
    gmv,
    round(100 * late_orders / delivered_orders, 1) as late_percent
from sellers
where late_orders > 0
order by late_orders desc, late_percent desc, seller_id asc
limit 20

-- depends_on: {{ ref('seller_monthly') }}
