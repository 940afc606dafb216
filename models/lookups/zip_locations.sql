-- An upload may hold the zip as a number or as text, with or without its leading zero.
select
    {{ bateia.pad_zeros('zip_code_prefix', 5) }} as zip_code_prefix,
    cast(lat as decimal(9, 6)) as lat,
    cast(lng as decimal(9, 6)) as lng
from {{ bateia.lookup_table('zip_locations', otherwise=ref('stg_geolocation')) }}
