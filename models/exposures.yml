exposures:
  - name: published_schema
    label: The schema published
    type: application
    owner: {name: bateia}
    description: >
      What readers query: a view of each of these tables, pointing at the live release. A build changes all of them at
      once or none.
    depends_on:
      - ref('stg_orders')
      - ref('stg_order_items')
      - ref('stg_payments')
      - ref('stg_reviews')
      - ref('stg_customers')
      - ref('stg_sellers')
      - ref('stg_products')
      - ref('stg_geolocation')
      - ref('orders_fact')
      - ref('seller_monthly')
      - ref('category_monthly')
      - ref('ledger')
      - ref('order_items_rejected')
      - ref('payments_rejected')
      - ref('reviews_rejected')
      - ref('orders_fact_rejected')

  - name: quality_report
    label: The quality report
    type: dashboard
    owner: {name: bateia}
    description: The page that `bateia report` writes. It reads the run records in `quality`, and these tables of a release.
    depends_on:
      - ref('ledger')
      - ref('orders_fact')
      - ref('seller_monthly')
      - ref('category_monthly')
