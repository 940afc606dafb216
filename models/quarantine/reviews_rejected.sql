{{ bateia.rejected(ref('reviews_tagged')) }}
