models:
  - name: category_translation
    description: >
      One row for each category that has an English name: from the pinned version of this lookup table, or from
      this run's translation file when there is no pin.
    columns:
      - name: product_category_name
        description: The category in Portuguese, in lower case.
        data_tests:
          - bateia.unique:
              arguments: {critical: true}
          - bateia.not_null:
              arguments: {critical: true}
      - {name: product_category_name_english, description: The category in English.}
      - {name: _source_file, description: "The file that the row came from, or the pinned version."}
      - {name: _source_line, description: The row's line in the file. Null in a pinned version.}

  - name: zip_locations
    description: >
      One row for each zip prefix that has a location: from the pinned version of this lookup table, or from this
      run's geolocation file when there is no pin.
    columns:
      - name: zip_code_prefix
        description: The first five digits of the zip code, as text.
        data_tests:
          - bateia.unique:
              arguments: {critical: true}
          - bateia.matches:
              description: A key of another shape, such as a whole zip code, would match no customer.
              arguments: {pattern: "[0-9]{5}", action: warn, fail_above: 5%}
      - {name: lat, description: "Latitude, to six decimals."}
      - {name: lng, description: "Longitude, to six decimals."}
