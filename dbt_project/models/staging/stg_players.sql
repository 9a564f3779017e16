with source as (select * from {{ source('raw', 'players') }})

select gsis_id as player_id, display_name as name, position, birth_date, rookie_season, draft_year, draft_pick
from source
