with orders as (
    select
        lower(order_id) as order_id,
        lower(customer_id) as customer_id,
        lower(order_status) as order_status,
        order_purchase_timestamp,
        order_approved_at,
        order_delivered_carrier_date,
        order_delivered_customer_date,
        order_estimated_delivery_date,
        _source_file,
        _source_line
    from {{ ref('olist_orders_dataset') }}
)

{{ bateia.tag('orders') }}
