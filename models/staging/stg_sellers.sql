with sellers as (
    select
        lower(seller_id) as seller_id,
        {{ bateia.pad_zeros('seller_zip_code_prefix', 5) }} as seller_zip_code_prefix,
        seller_city,
        upper(seller_state) as seller_state,
        _source_file,
        _source_line
    from {{ ref('olist_sellers_dataset') }}
)

{{ bateia.tag('sellers') }}
