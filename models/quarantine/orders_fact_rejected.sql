{{ bateia.rejected(ref('orders_fact_tagged')) }}
