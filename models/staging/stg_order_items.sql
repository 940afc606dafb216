{{ config(materialized='view') }}

{{ bateia.kept(ref('order_items_tagged')) }}
