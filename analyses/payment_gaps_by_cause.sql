with gaps as (
    select * from published.orders_fact
    where abs(payment_gap) > 1
),

instalments as (
    select distinct order_id from published.stg_payments
    where payment_installments > 1
),

explained as (
    select
        gaps.payment_gap,
        case
            when gaps.items_set_aside != 0 or gaps.payments_set_aside != 0 then 'an item or payment was set aside'
            when gaps.items = 0 then 'paid, with no items'
            when gaps.payments = 0 then 'no payment'
            when gaps.payment_gap > 0 and instalments.order_id is not null then 'paid more, in instalments'
            when gaps.payment_gap > 0 then 'paid more, at once'
            else 'paid less'
        end as cause
    from gaps
    left join instalments on gaps.order_id = instalments.order_id
)

select
    cause,
    count(*) as orders,
    sum(payment_gap) as payment_gap
from explained
group by cause
order by orders desc, cause asc

-- depends_on: {{ ref('orders_fact') }}
-- depends_on: {{ ref('stg_payments') }}
