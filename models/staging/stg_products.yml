models:
  - name: stg_products
    description: One row for each product, whether or not its category is known.
    config:
      meta: {bateia_publish: true}
    data_tests:
      - bateia.reconcile:
          arguments:
            to: ref('olist_products_dataset')
            key: _source_line
    columns:
      - name: product_id
        description: The product.
        data_tests:
          - bateia.unique:
              arguments: {critical: true}
          - bateia.not_null:
              arguments: {critical: true}
      - {name: category, description: "In English, else in Portuguese, else `unknown`."}
      - {name: category_translated, description: Whether the category has an English name.}
      - {name: category_pt, description: "The category in Portuguese, in lower case."}
      - {name: product_category_name, description: "The same as category_pt, under Olist's name."}
      - {name: product_name_lenght, description: Characters in its name. The spelling is Olist's.}
      - {name: product_description_lenght, description: Characters in its description. The spelling is Olist's.}
      - {name: product_photos_qty, description: The number of photos.}
      - {name: product_weight_g, description: Weight in grams.}
      - {name: product_length_cm, description: Length in centimetres.}
      - {name: product_height_cm, description: Height in centimetres.}
      - {name: product_width_cm, description: Width in centimetres.}
      - {name: _source_file, description: '{{ doc("_source_file") }}'}
      - {name: _source_line, description: '{{ doc("_source_line") }}'}
      - {name: _warnings, description: '{{ doc("_warnings") }}'}
