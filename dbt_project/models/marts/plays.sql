{% set schedule_columns = [
    'location', 'old_game_id', 'spread_line', 'total_line', 'roof', 'surface', 'temp', 'wind',
    'home_coach', 'away_coach', 'stadium_id',
] %}

with plays as (select * from {{ ref('stg_plays') }}),

games as (select * from {{ ref('stg_games') }}),

-- On a kickoff, posteam is the receiving team.
opening_kickoffs as (
    select game_id, arg_min(posteam = home_team, play_order) as is_received_by_home
    from plays
    where play_type = 'kickoff' and qtr = 1 and posteam_score + defteam_score = 0
    group by game_id
),

-- Optional columns that the file lacks are filled from the schedule and from its other columns.
filled as (
    select
        plays.* replace (
            {% for name in schedule_columns %}
            coalesce(plays.{{ name }}, games.{{ name }}) as {{ name }},
            {% endfor %}
            coalesce(home_opening_kickoff, is_received_by_home::double) as home_opening_kickoff,
            coalesce(
                incomplete_pass,
                if(play_type = 'pass' and not is_two_point_try, (complete_pass + interception + sack = 0)::double, null)
            ) as incomplete_pass
        )
    from plays
    left join games on plays.game_id = games.game_id
    left join opening_kickoffs on plays.game_id = opening_kickoffs.game_id
),

flagged as (
    select
        *,
        coalesce(play_type = 'pass' and sack is distinct from 1 and not is_two_point_try, false) as is_pass,
        coalesce(
            (play_type = 'pass' or (play_type = 'run' and (qb_dropback = 1 or qb_scramble = 1)))
            and not is_two_point_try,
            false
        ) as is_dropback,
        coalesce(play_type = 'run' and not is_dropback and not is_two_point_try, false) as is_designed_run,
        epa > 0 as is_success
    from filled
)

select
    *,
    -- A scramble has no passer.
    if(is_dropback, coalesce(passer_player_id, rusher_player_id), null) as dropback_player_id
from flagged
