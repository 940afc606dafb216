with located as (
    select
        zip_code_prefix,
        lat,
        lng,
        points
    from {{ ref('zip_points') }}
    where points > 0
)

{{ bateia.tag('located') }}
