models:
  - name: seller_monthly
    description: One row for each seller and month of purchase.
    config:
      meta:
        bateia_publish: true
        bateia_amount: gmv
        bateia_month: [purchase_year, purchase_month]
        bateia_panels:
          - {title: Leading sellers, sum: gmv, by: [seller_id, seller_state], also: orders}
    data_tests:
      - bateia.unique:
          arguments: {columns: [seller_id, purchase_year, purchase_month], critical: true}
      - bateia.reconcile:
          arguments:
            to: ref('orders_fact')
            to_where: order_status not in ('canceled', 'unavailable')
            key: [purchase_year, purchase_month]
            rows: false
            sums: {gmv: items_price, items: items}
    columns:
      - {name: seller_id, description: The seller.}
      - {name: seller_state, description: The seller's state. Null for an unknown seller.}
      - {name: purchase_year, description: The year of purchase.}
      - {name: purchase_month, description: "The month of purchase, from 1 to 12."}
      - {name: orders, description: Orders with an item of this seller.}
      - {name: items, description: Units sold.}
      - name: gmv
        description: Item prices without freight, less canceled and unavailable orders.
        data_tests:
          - bateia.between:
              arguments: {min: 0}
      - {name: delivered_orders, description: Those orders that were delivered.}
      - {name: on_time_orders, description: Those delivered on time.}
      - name: on_time_rate
        description: On-time over delivered orders, to six decimals. Null when none was delivered.
        data_tests:
          - bateia.between:
              arguments: {min: 0, max: 1}
      - {name: _warnings, description: '{{ doc("_warnings") }}'}

  - name: category_monthly
    description: One row for each category and month of purchase.
    config:
      meta:
        bateia_publish: true
        bateia_amount: gmv
        bateia_month: [purchase_year, purchase_month]
        bateia_panels:
          - title: Monthly GMV
            sum: gmv
            note: Item prices without freight, by month of purchase. Canceled and unavailable orders are left out.
          - {title: Leading categories, sum: gmv, by: category, also: orders}
    data_tests:
      - bateia.unique:
          arguments: {columns: [category, purchase_year, purchase_month], critical: true}
      - bateia.reconcile:
          arguments:
            to: ref('orders_fact')
            to_where: order_status not in ('canceled', 'unavailable')
            key: [purchase_year, purchase_month]
            rows: false
            sums: {gmv: items_price, items: items}
    columns:
      - {name: category, description: "As in stg_products. `unknown` for an unknown product."}
      - {name: purchase_year, description: The year of purchase.}
      - {name: purchase_month, description: "The month of purchase, from 1 to 12."}
      - {name: orders, description: Orders with an item in this category.}
      - {name: items, description: Units sold.}
      - name: gmv
        description: Item prices without freight, less canceled and unavailable orders.
        data_tests:
          - bateia.between:
              arguments: {min: 0}
      - {name: _warnings, description: '{{ doc("_warnings") }}'}

  - name: sold_items
    description: One row for each kept item that counts towards GMV. Canceled and unavailable orders do not.
    config:
      meta:
        bateia_feeds: {tables: [category_monthly, seller_monthly], filtered_on: [order_status]}
    columns:
      - {name: order_id, description: The order.}
      - {name: category, description: "As in stg_products. `unknown` for an unknown product."}
      - {name: seller_id, description: The seller.}
      - {name: price, description: Price in reais.}
      - {name: purchase_year, description: The year of purchase.}
      - {name: purchase_month, description: "The month of purchase, from 1 to 12."}
      - {name: delivered_on_time, description: Whether its order came on time. Null before delivery.}
