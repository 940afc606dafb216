select
    lower(trim(cast(product_category_name as {{ dbt.type_string() }}))) as product_category_name,
    nullif(trim(cast(product_category_name_english as {{ dbt.type_string() }})), '') as product_category_name_english,
    _source_file,
    _source_line
from {{ bateia.lookup_table('category_translation', otherwise=ref('product_category_name_translation')) }}
