{{ bateia.rejected(ref('payments_tagged')) }}
