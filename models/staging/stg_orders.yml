models:
  - name: stg_orders
    description: One row for each order in the file.
    config:
      meta: {bateia_publish: true}
    data_tests:
      - bateia.volume_change:
          arguments: {max_drop: 50%}
      - bateia.anomaly:
          name: daily_orders
          description: A day's orders must be in line with earlier days. The dataset thins out after 22 August 2018.
          arguments: {time: order_purchase_timestamp, periods: 365, ends: 2018-08-23, action: warn}
      - bateia.reconcile:
          arguments:
            to: ref('olist_orders_dataset')
            key: _source_line
    columns:
      - name: order_id
        description: The order.
        data_tests:
          - bateia.unique:
              arguments: {critical: true}
          - bateia.not_null:
              arguments: {critical: true}
      - {name: customer_id, description: The order's row in stg_customers.}
      - {name: order_status, description: "How far the order got, in lower case."}
      - name: order_purchase_timestamp
        description: When it was placed.
        data_tests:
          - bateia.not_null
      - {name: order_approved_at, description: When its payment was approved.}
      - {name: order_delivered_carrier_date, description: When the carrier took it.}
      - {name: order_delivered_customer_date, description: When the customer got it.}
      - {name: order_estimated_delivery_date, description: The day promised to the customer.}
      - {name: _source_file, description: '{{ doc("_source_file") }}'}
      - {name: _source_line, description: '{{ doc("_source_line") }}'}
      - {name: _warnings, description: '{{ doc("_warnings") }}'}
