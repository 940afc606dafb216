models:
  - name: stg_customers
    description: One row for each customer of an order, with the location of their zip prefix.
    config:
      meta: {bateia_publish: true}
    data_tests:
      - bateia.reconcile:
          arguments:
            to: ref('olist_customers_dataset')
            key: _source_line
    columns:
      - name: customer_id
        description: The customer of one order.
        data_tests:
          - bateia.unique:
              arguments: {critical: true}
          - bateia.not_null:
              arguments: {critical: true}
      - {name: customer_unique_id, description: The person.}
      - {name: customer_zip_code_prefix, description: "The first five digits of the zip code, as text."}
      - {name: customer_city, description: The city.}
      - {name: customer_state, description: "The state, in upper case."}
      - {name: customer_lat, description: Latitude of the zip prefix. Null when it has no location.}
      - {name: customer_lng, description: Longitude of the zip prefix. Null when it has no location.}
      - {name: _source_file, description: '{{ doc("_source_file") }}'}
      - {name: _source_line, description: '{{ doc("_source_line") }}'}
      - {name: _warnings, description: '{{ doc("_warnings") }}'}
