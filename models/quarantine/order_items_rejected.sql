{{ bateia.rejected(ref('order_items_tagged')) }}
