select
    case when delivered_on_time then 'on time' else 'late' end as delivery,
    count(*) as reviewed_orders,
    round(avg(review_score), 2) as mean_score,
    count(case when review_score = 1 then 1 end) as one_star_orders
from published.orders_fact
where delivered_on_time is not null and review_score is not null
group by delivery
order by delivery desc

-- depends_on: {{ ref('orders_fact') }}
