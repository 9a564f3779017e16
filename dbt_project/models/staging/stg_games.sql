with source as (select * from {{ source('raw', 'games') }})

select
    season, game_id, week, game_type, gameday, home_score, away_score, result is not null as has_result,
    location, old_game_id, spread_line, total_line, roof, surface, temp, wind, home_coach, away_coach, stadium_id
from source
