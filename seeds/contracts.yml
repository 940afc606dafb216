# Each file's contract: its columns, their types, and under `meta.bateia` the settings of docs/files.md.
anchors:
  # A zone, a month's name or an amount in brackets would mean that a file is not what Olist exports.
  - &contract {bateia.contract: {arguments: {strict: true}}}
  - &code
    meta:
      bateia:
        # R writes NA for an empty value, and MySQL \N.
        null_words: ["NA", "N/A", "#N/A", "NULL", "NaN", "\\N"]
  - &optional
    meta:
      bateia: {optional: true}
  # The columns that loading adds to every seed.
  - &source_file {name: _source_file, description: '{{ doc("_source_file") }}'}
  - &source_line {name: _source_line, description: '{{ doc("_source_line") }}'}
  - &bad_values {name: _bad_values, description: "The row's values that break the contract, as JSON. Null if none does."}

seeds:
  - name: olist_orders_dataset
    description: The orders file. One row for each order.
    data_tests: [*contract]
    columns:
      - {name: order_id, data_type: text, config: *code, description: The order.}
      - {name: customer_id, data_type: text, config: *code, description: The order's row in the customers file.}
      - {name: order_status, data_type: text, config: *code, description: How far the order got.}
      - {name: order_purchase_timestamp, data_type: timestamp, description: When it was placed.}
      - {name: order_approved_at, data_type: timestamp, description: When its payment was approved.}
      - {name: order_delivered_carrier_date, data_type: timestamp, description: When the carrier took it.}
      - {name: order_delivered_customer_date, data_type: timestamp, description: When the customer got it.}
      - {name: order_estimated_delivery_date, data_type: timestamp, description: The day promised to the customer.}
      - *source_file
      - *source_line
      - *bad_values

  - name: olist_order_items_dataset
    description: The items file. One row for each unit sold.
    data_tests: [*contract]
    columns:
      - {name: order_id, data_type: text, config: *code, description: The order.}
      - {name: order_item_id, data_type: integer, description: The item's number within its order.}
      - {name: product_id, data_type: text, config: *code, description: The product.}
      - {name: seller_id, data_type: text, config: *code, description: The seller.}
      - {name: shipping_limit_date, data_type: timestamp, description: The seller's deadline to ship.}
      - {name: price, data_type: money, description: Price in reais.}
      - {name: freight_value, data_type: money, description: Freight in reais.}
      - *source_file
      - *source_line
      - *bad_values

  - name: olist_order_payments_dataset
    description: The payments file. An order may have several payments.
    data_tests: [*contract]
    columns:
      - {name: order_id, data_type: text, config: *code, description: The order.}
      - {name: payment_sequential, data_type: integer, description: The payment's number within its order.}
      - {name: payment_type, data_type: text, config: *code, description: How it was paid.}
      - {name: payment_installments, data_type: integer, description: The number of instalments.}
      - {name: payment_value, data_type: money, description: Amount in reais.}
      - *source_file
      - *source_line
      - *bad_values

  - name: olist_order_reviews_dataset
    description: The reviews file. Comments may run over several lines.
    data_tests: [*contract]
    columns:
      - {name: review_id, data_type: text, config: *code, description: The review.}
      - {name: order_id, data_type: text, config: *code, description: The order reviewed.}
      - {name: review_score, data_type: integer, description: Stars given.}
      - {name: review_comment_title, data_type: text, config: *optional, description: The comment's title.}
      - {name: review_comment_message, data_type: text, config: *optional, description: The comment.}
      - {name: review_creation_date, data_type: timestamp, description: When the survey was sent.}
      - {name: review_answer_timestamp, data_type: timestamp, description: When it was answered.}
      - *source_file
      - *source_line
      - *bad_values

  - name: olist_customers_dataset
    description: The customers file. A person gets a new row with each order.
    data_tests: [*contract]
    columns:
      - {name: customer_id, data_type: text, config: *code, description: The customer of one order.}
      - {name: customer_unique_id, data_type: text, config: *code, description: The person.}
      - {name: customer_zip_code_prefix, data_type: integer, description: The first five digits of the zip code.}
      - {name: customer_city, data_type: text, description: The city.}
      - {name: customer_state, data_type: text, description: The state's two letters.}
      - *source_file
      - *source_line
      - *bad_values

  - name: olist_sellers_dataset
    description: The sellers file. One row for each seller.
    data_tests: [*contract]
    columns:
      - {name: seller_id, data_type: text, config: *code, description: The seller.}
      - {name: seller_zip_code_prefix, data_type: integer, description: The first five digits of the zip code.}
      - {name: seller_city, data_type: text, description: The city.}
      - {name: seller_state, data_type: text, description: The state's two letters.}
      - *source_file
      - *source_line
      - *bad_values

  - name: olist_products_dataset
    description: The products file. One row for each product.
    data_tests: [*contract]
    columns:
      - {name: product_id, data_type: text, config: *code, description: The product.}
      - {name: product_category_name, data_type: text, config: *code, description: Its category in Portuguese.}
      - name: product_name_lenght
        data_type: integer
        description: Characters in its name. The spelling is Olist's.
        config:
          meta:
            bateia: {optional: true, spellings: [product_name_length]}
      - name: product_description_lenght
        data_type: integer
        description: Characters in its description. The spelling is Olist's.
        config:
          meta:
            bateia: {optional: true, spellings: [product_description_length]}
      - {name: product_photos_qty, data_type: integer, config: *optional, description: The number of photos.}
      - {name: product_weight_g, data_type: integer, config: *optional, description: Weight in grams.}
      - {name: product_length_cm, data_type: integer, config: *optional, description: Length in centimetres.}
      - {name: product_height_cm, data_type: integer, config: *optional, description: Height in centimetres.}
      - {name: product_width_cm, data_type: integer, config: *optional, description: Width in centimetres.}
      - *source_file
      - *source_line
      - *bad_values

  - name: olist_geolocation_dataset
    description: The geolocation file. Many points for each zip prefix, some repeated and some wrong.
    data_tests: [*contract]
    columns:
      - {name: geolocation_zip_code_prefix, data_type: integer, description: The first five digits of the zip code.}
      - {name: geolocation_lat, data_type: double, description: Latitude in degrees.}
      - {name: geolocation_lng, data_type: double, description: Longitude in degrees.}
      - {name: geolocation_city, data_type: text, config: *optional, description: The city.}
      - {name: geolocation_state, data_type: text, config: *optional, description: The state's two letters.}
      - *source_file
      - *source_line
      - *bad_values

  - name: product_category_name_translation
    description: The translation file. It does not cover every category.
    data_tests: [*contract]
    columns:
      - {name: product_category_name, data_type: text, config: *code, description: The category in Portuguese.}
      - {name: product_category_name_english, data_type: text, config: *code, description: The category in English.}
      - *source_file
      - *source_line
      - *bad_values
