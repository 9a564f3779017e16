with plays as (select * from {{ ref('plays') }})

select
    season,
    game_id,
    min(week) as week,
    -- The Super Bowl is alone in its week: the 21st to 2020, the 22nd since, or a week at a neutral site.
    if(
        min(season_type) = 'POST'
        and count(*) over (partition by min(week)) = 1
        and (min(week) = if(season <= 2020, 21, 22) or min(location) = 'Neutral'),
        'SB',
        min(season_type)
    ) as game_type,
    min(game_date) as gameday,
    -- In 1999 and 2000, a row without an offense can still have scores, whose sides are unknown.
    max(case home_team when posteam then posteam_score_post when defteam then defteam_score_post end) as running_home_score,
    max(case away_team when posteam then posteam_score_post when defteam then defteam_score_post end) as running_away_score,
    -- In a file with no final scores at all, a game that reaches the last minute ends at its running score.
    max(count(plays.home_score)) over () = 0 and bool_or(qtr = 4 and half_seconds_remaining <= 60) as is_final_inferred,
    if(is_final_inferred, running_home_score, max(plays.home_score)) as home_score,
    if(is_final_inferred, running_away_score, max(plays.away_score)) as away_score,
    6 * count(*) filter (touchdown = 1)
        + 3 * count(*) filter (field_goal_result = 'made')
        + 2 * count(*) filter (safety = 1 or two_point_conv_result = 'success')
        + count(*) filter (extra_point_result = 'good') as points_from_plays,
    count(*) filter (
        touchdown = 1 and (
            td_team is null
            or td_team not in (home_team, away_team)
            or if(td_team = posteam, posteam_score_post - posteam_score, defteam_score_post - defteam_score) < 6
        )
    ) as miscredited_touchdowns
from plays
group by season, game_id
