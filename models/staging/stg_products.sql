with products as (
    select
        *,
        lower(product_category_name) as category_pt
    from {{ ref('olist_products_dataset') }}
),

translated as (
    select
        lower(products.product_id) as product_id,
        coalesce(translations.product_category_name_english, products.category_pt, 'unknown') as category,
        translations.product_category_name_english is not null as category_translated,
        products.category_pt,
        products.category_pt as product_category_name,
        products.product_name_lenght,
        products.product_description_lenght,
        products.product_photos_qty,
        products.product_weight_g,
        products.product_length_cm,
        products.product_height_cm,
        products.product_width_cm,
        products._source_file,
        products._source_line
    from products
    {{ bateia.lookup(
        'category_translation', key='product_category_name', on='products.category_pt',
        fields=['product_category_name_english'], alias='translations'
    ) }}
)

{{ bateia.tag('translated') }}
