with source as (select * from {{ source('raw', 'raw_rosters') }})

select season, gsis_id as player_id, full_name as name, position, team, status, years_exp, rookie_year, draft_number
from source
