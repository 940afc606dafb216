{{ config(materialized='view') }}

select
    zip_code_prefix,
    lat,
    lng
from {{ ref('stg_geolocation') }}
