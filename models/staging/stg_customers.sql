with customers as (
    select
        lower(customer_id) as customer_id,
        lower(customer_unique_id) as customer_unique_id,
        {{ bateia.pad_zeros('customer_zip_code_prefix', 5) }} as customer_zip_code_prefix,
        customer_city,
        upper(customer_state) as customer_state,
        _source_file,
        _source_line
    from {{ ref('olist_customers_dataset') }}
),

located as (
    select
        customers.customer_id,
        customers.customer_unique_id,
        customers.customer_zip_code_prefix,
        customers.customer_city,
        customers.customer_state,
        zips.lat as customer_lat,
        zips.lng as customer_lng,
        customers._source_file,
        customers._source_line
    from customers
    {{ bateia.lookup(
        'zip_locations', key='zip_code_prefix', on='customers.customer_zip_code_prefix',
        fields=['lat', 'lng'], alias='zips'
    ) }}
)

{{ bateia.tag('located') }}
