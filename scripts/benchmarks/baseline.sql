-- The benchmark's yardstick: the main tables from clean files, in DuckDB alone, with no check, record or release.
-- Columns that the marts do not need are not read from the reviews, products and geolocation files.
create table orders as from read_csv('olist_orders_dataset.csv');
create table sellers as from read_csv('olist_sellers_dataset.csv');

create table items as
from read_csv('olist_order_items_dataset.csv', types = {'price': 'decimal(18,2)', 'freight_value': 'decimal(18,2)'});

create table payments as
from read_csv('olist_order_payments_dataset.csv', types = {'payment_value': 'decimal(18,2)'});

create table reviews as
select * exclude (review_comment_title, review_comment_message), review_comment_message is not null as has_comment
from read_csv('olist_order_reviews_dataset.csv', quote = '"', escape = '"');

create table zips as
with points (zip, lat, lng) as (
    select distinct geolocation_zip_code_prefix, geolocation_lat, geolocation_lng
    from read_csv('olist_geolocation_dataset.csv', quote = '"', escape = '"')
)
select zip, avg(lat) as lat, avg(lng) as lng, count(*) as points
from points
where lat between -33.75 and 5.27 and lng between -73.99 and -34.79
group by zip;

create table customers as
select file.*, zips.lat, zips.lng
from read_csv('olist_customers_dataset.csv') as file
left join zips on file.customer_zip_code_prefix = zips.zip;

create table products as
select file.product_id, coalesce(english.product_category_name_english, file.product_category_name, 'unknown') as category
from read_csv('olist_products_dataset.csv') as file
left join read_csv('product_category_name_translation.csv') as english using (product_category_name);

create table fact as
with bought as (
    select order_id, count(*) as items, count(distinct seller_id) as sellers, sum(price) as price,
        sum(freight_value) as freight
    from items group by order_id
),
paid as (select order_id, count(*) as payments, sum(payment_value) as total from payments group by order_id),
rated as (
    select order_id, count(*) as reviews, max_by(review_score, review_creation_date) as score
    from reviews group by order_id
)
select order_id, customer_unique_id, customer_state, order_status, order_purchase_timestamp,
    date_trunc('month', order_purchase_timestamp) as month,
    items, sellers, price, freight, payments, total, total - price - freight as gap, reviews, score,
    date_diff('day', order_purchase_timestamp, order_delivered_customer_date) as delivery_days,
    date_diff('day', order_delivered_customer_date, order_estimated_delivery_date) >= 0 as on_time
from orders
left join customers using (customer_id)
left join bought using (order_id)
left join paid using (order_id)
left join rated using (order_id);

create view sales as
select items.*, fact.month, fact.on_time
from items inner join fact using (order_id)
where fact.order_status not in ('canceled', 'unavailable');

create table by_seller as
select seller_id, seller_state, month, count(distinct order_id) as orders, count(*) as items, sum(price) as gmv,
    count(distinct if(on_time, order_id, null)) / count(distinct if(on_time is null, null, order_id)) as on_time_rate
from sales left join sellers using (seller_id)
group by all;

create table by_category as
select category, month, count(distinct order_id) as orders, count(*) as items, sum(price) as gmv
from sales left join products using (product_id)
group by all;
