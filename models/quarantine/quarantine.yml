models:
  - name: order_items_rejected
    description: One row for each order item that a rule of `stg_order_items` set aside.
    columns:
      - {name: order_id, description: The order.}
      - {name: order_item_id, description: The item's number within its order.}
      - {name: product_id, description: "The product. An unknown one counts under the category `unknown`."}
      - {name: seller_id, description: The seller. An unknown one has no state.}
      - {name: shipping_limit_date, description: The seller's deadline to ship.}
      - {name: price, description: Price in reais.}
      - {name: freight_value, description: Freight in reais.}
      - {name: _source_file, description: '{{ doc("_source_file") }}'}
      - {name: _source_line, description: '{{ doc("_source_line") }}'}
      - {name: _failed_rules, description: '{{ doc("_failed_rules") }}'}

  - name: payments_rejected
    description: One row for each payment that a rule of `stg_payments` set aside.
    columns:
      - {name: order_id, description: The order.}
      - {name: payment_sequential, description: The payment's number within its order.}
      - {name: payment_type, description: "How it was paid, in lower case."}
      - {name: payment_installments, description: The number of instalments.}
      - {name: payment_value, description: Amount in reais.}
      - {name: _source_file, description: '{{ doc("_source_file") }}'}
      - {name: _source_line, description: '{{ doc("_source_line") }}'}
      - {name: _failed_rules, description: '{{ doc("_failed_rules") }}'}

  - name: reviews_rejected
    description: One row for each review that a rule of `stg_reviews` set aside.
    columns:
      - {name: review_id, description: The review. One review may serve two orders.}
      - {name: order_id, description: The order reviewed.}
      - {name: review_score, description: Stars given.}
      - {name: has_comment, description: Whether the review has a message. The free text is not carried.}
      - {name: review_creation_date, description: When the survey was sent.}
      - {name: review_answer_timestamp, description: When it was answered.}
      - {name: _source_file, description: '{{ doc("_source_file") }}'}
      - {name: _source_line, description: '{{ doc("_source_line") }}'}
      - {name: _failed_rules, description: '{{ doc("_failed_rules") }}'}

  - name: orders_fact_rejected
    description: One row for each order that a rule of `orders_fact` set aside.
    columns:
      - {name: order_id, description: The order.}
      - {name: customer_unique_id, description: The person who ordered.}
      - {name: customer_state, description: The customer's state.}
      - {name: order_status, description: How far the order got.}
      - {name: order_purchase_timestamp, description: When it was placed.}
      - {name: purchase_year, description: The year of purchase.}
      - {name: purchase_month, description: "The month of purchase, from 1 to 12."}
      - {name: items, description: Kept items.}
      - {name: sellers, description: Distinct sellers of those items.}
      - {name: items_price, description: The sum of their prices.}
      - {name: freight, description: The sum of their freight.}
      - {name: payments, description: Kept payments.}
      - {name: payments_total, description: The sum of those payments.}
      - {name: payment_gap, description: payments_total less items_price and freight. Instalment interest shows here.}
      - {name: delivery_days, description: Calendar days from purchase to delivery. Null before delivery.}
      - {name: delivered_on_time, description: Whether it came on or before the estimated day. Null before delivery.}
      - {name: reviews, description: Kept reviews.}
      - {name: review_score, description: "The score of the latest review, the highest on a tie. Undated reviews come last."}
      - {name: items_set_aside, description: Price and freight of the order's quarantined items.}
      - {name: payments_set_aside, description: The order's quarantined payments.}
      - {name: _source_file, description: '{{ doc("_source_file") }}'}
      - {name: _source_line, description: '{{ doc("_source_line") }}'}
      - {name: _failed_rules, description: '{{ doc("_failed_rules") }}'}
