with distinct_points as (
    select
        geolocation_zip_code_prefix as zip,
        geolocation_lat as lat,
        geolocation_lng as lng,
        count(*) as copies
    from {{ ref('olist_geolocation_dataset') }}
    group by geolocation_zip_code_prefix, geolocation_lat, geolocation_lng
),

placed as (
    select
        *,
        coalesce(zip is not null and lat between -33.75 and 5.27 and lng between -73.99 and -34.79, false) as in_brazil
    from distinct_points
),

-- Whole trillionths of a degree add up exactly, so the mean does not depend on row order or engine.
totals as (
    select
        zip,
        sum(case when in_brazil then cast(floor(lat * 1e12 + 0.5) as bigint) end) as lat_total,
        sum(case when in_brazil then cast(floor(lng * 1e12 + 0.5) as bigint) end) as lng_total,
        count(case when in_brazil then 1 end) as points,
        cast(sum(copies - 1) as bigint) as duplicates,
        count(case when not in_brazil then 1 end) as outside
    from placed
    group by zip
)

select
    {{ bateia.pad_zeros('zip', 5) }} as zip_code_prefix,
    {{ bateia.ratio('lat_total', 'points * 1000000000000') }} as lat,
    {{ bateia.ratio('lng_total', 'points * 1000000000000') }} as lng,
    points,
    duplicates,
    outside
from totals
