select
    lower(product_category_name) as product_category_name,
    product_category_name_english,
    _source_file,
    _source_line
from {{ ref('product_category_name_translation') }}
