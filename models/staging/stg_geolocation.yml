models:
  - name: stg_geolocation
    description: One row for each zip prefix that has a point inside Brazil.
    config:
      meta: {bateia_publish: true}
    data_tests:
      - bateia.reconcile:
          arguments: {to: ref('zip_points'), key: zip_code_prefix, rows: false, sums: [points]}
    columns:
      - name: zip_code_prefix
        description: The first five digits of the zip code, as text.
        data_tests:
          - bateia.unique:
              arguments: {critical: true}
      - {name: lat, description: "Mean latitude of the points, to six decimals."}
      - {name: lng, description: "Mean longitude of the points, to six decimals."}
      - {name: points, description: Distinct points inside Brazil.}
      - {name: _warnings, description: '{{ doc("_warnings") }}'}

  - name: zip_points
    description: One row for each zip prefix in the file, with what became of its rows.
    data_tests:
      - bateia.reconcile:
          arguments: {to: ref('olist_geolocation_dataset'), rows: points + duplicates + outside}
    columns:
      - {name: zip_code_prefix, description: "The first five digits of the zip code, as text."}
      - {name: lat, description: "Mean latitude of the points, to six decimals."}
      - {name: lng, description: "Mean longitude of the points, to six decimals."}
      - {name: points, description: Distinct points inside Brazil.}
      - {name: duplicates, description: Rows that repeat a point.}
      - {name: outside, description: "Distinct points outside Brazil, or with no zip or coordinate."}
