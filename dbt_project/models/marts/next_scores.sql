with plays as (

    select * from {{ ref('plays') }}

),

-- Tries are left out: a touchdown counts 7 whatever follows it.
scores as (

    select
        game_id,
        game_half,
        play_order,
        case
            when td_team is not null then 'td'
            when field_goal_result = 'made' then 'fg'
            else 'safety'
        end as score_type,
        case
            when td_team is not null then td_team
            when field_goal_result = 'made' then posteam
            -- The offense can score a safety, as when a returner is tackled in his own end zone.
            when posteam_score_post - posteam_score = 2 then posteam
            else defteam
        end as scoring_team
    from plays
    where
        (td_team is not null or field_goal_result = 'made' or safety = 1)
        and extra_point_result is null
        and two_point_conv_result is null

),

labelled as (

    select
        plays.*,
        case
            when scores.score_type is null then 'no_score'
            when scores.scoring_team = plays.posteam then scores.score_type
            else 'opp_' || scores.score_type
        end as next_score,
        coalesce(scores.play_order = plays.play_order, false) as is_scoring_play
    from plays
    asof left join scores
        on plays.game_id = scores.game_id
        and plays.game_half = scores.game_half
        and plays.play_order <= scores.play_order

)

select
    season,
    game_id,
    play_order,
    next_score,
    is_scoring_play
from labelled
where posteam is not null
