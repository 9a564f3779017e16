with schedule as (select * from {{ ref('stg_games') }}),

scores as (select * from {{ ref('int_game_scores') }}),

joined as (
    select
        season,
        game_id,
        coalesce(schedule.week, scores.week) as week,
        coalesce(schedule.game_type, scores.game_type) as game_type,
        coalesce(schedule.gameday, scores.gameday) as gameday,
        coalesce(schedule.home_score, scores.home_score) as final_home_score,
        coalesce(schedule.away_score, scores.away_score) as final_away_score,
        coalesce(schedule.has_result, false) or scores.home_score is not null as has_result,
        scores.game_id is not null as has_plays,
        running_home_score,
        running_away_score,
        points_from_plays,
        miscredited_touchdowns
    from schedule
    full join scores using (season, game_id)
)

select
    season,
    game_id,
    week,
    game_type,
    gameday,
    has_result,
    has_plays,
    coalesce(
        running_home_score = final_home_score
        and running_away_score = final_away_score
        and miscredited_touchdowns = 0
        -- A try that the defense returns is worth 2, and has no flag among the columns that footy requires.
        and final_home_score + final_away_score - points_from_plays in (0, 2),
        false
    ) as is_score_sound
from joined
