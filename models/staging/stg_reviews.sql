{{ config(materialized='view') }}

{{ bateia.kept(ref('reviews_tagged')) }}
