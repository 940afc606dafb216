models:
  - name: stg_sellers
    description: One row for each seller.
    config:
      meta: {bateia_publish: true}
    data_tests:
      - bateia.reconcile:
          arguments:
            to: ref('olist_sellers_dataset')
            key: _source_line
    columns:
      - name: seller_id
        description: The seller.
        data_tests:
          - bateia.unique:
              arguments: {critical: true}
          - bateia.not_null:
              arguments: {critical: true}
      - {name: seller_zip_code_prefix, description: "The first five digits of the zip code, as text."}
      - {name: seller_city, description: The city.}
      - {name: seller_state, description: "The state, in upper case."}
      - {name: _source_file, description: '{{ doc("_source_file") }}'}
      - {name: _source_line, description: '{{ doc("_source_line") }}'}
      - {name: _warnings, description: '{{ doc("_warnings") }}'}
