{{ config(materialized='view') }}

{{ bateia.kept(ref('orders_fact_tagged')) }}
