models:
  - name: ledger
    description: Where every row and real of the files went. One row for each source, month, outcome and reason.
    config:
      meta:
        bateia_publish: true
        bateia_key: [source, purchase_year, purchase_month, outcome, reason]
        bateia_ledger:
          order_items: stg_order_items.price
          freight: stg_order_items.freight_value
          payments: stg_payments.payment_value
        bateia_amount: amount
        bateia_amount_by: source
        bateia_month: [purchase_year, purchase_month]
    columns:
      - {name: source, description: "order_items (price), freight or payments. Each row of a source counts once."}
      - {name: purchase_year, description: The year of purchase. Null for an unknown order.}
      - {name: purchase_month, description: The month of purchase. Null for an unknown order.}
      - {name: outcome, description: "quarantined, by its own rules or its order's; else excluded from GMV; else counted."}
      - {name: reason, description: "The rules broken, joined by commas, or the excluded order's status. Null when counted."}
      - {name: rows, description: Source rows.}
      - {name: amount, description: Their money. A null amount adds 0.}

data_tests:
  - name: ledger_accounts_for_everything
    description: The ledger's totals equal the files', and its counted items equal GMV.
