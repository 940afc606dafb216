-- Olist translates nearly every product's category. Far fewer means that the two files no longer spell them alike.
{{ config(severity='warn') }}

with counted as (
    select
        count(*) as with_a_category,
        count(case when category_translated then 1 end) as translated
    from {{ ref('stg_products') }}
    where category_pt is not null
)

select
    with_a_category,
    translated
from counted
where translated * 100 < with_a_category * 90
