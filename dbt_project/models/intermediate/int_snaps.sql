with plays as (select * from {{ ref('plays') }})

select
    season, season_type, week, game_id, play_order, posteam, defteam,
    is_dropback, dropback_player_id, epa, is_success, cpoe
from plays
where (is_dropback or is_designed_run) and epa is not null
