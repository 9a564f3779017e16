with games as (select * from {{ ref('game_coverage') }})

select
    season,
    count(*) as games_scheduled,
    count(*) filter (has_result) as games_played,
    count(*) filter (has_plays) as games_held,
    max(week) filter (has_plays) as last_week,
    max(gameday) filter (has_plays) as last_gameday,
    bool_or(game_type = 'SB' and has_result)
        and games_held >= {{ var('min_complete_season_fraction') }} * games_played as is_complete
from games
group by season
