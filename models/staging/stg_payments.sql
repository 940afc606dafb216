{{ config(materialized='view') }}

{{ bateia.kept(ref('payments_tagged')) }}
