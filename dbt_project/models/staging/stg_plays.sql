with source as (select * from {{ source('raw', 'raw_pbp') }})

select
    *,
    coalesce(two_point_attempt = 1 or two_point_conv_result is not null, false) as is_two_point_try
from source
