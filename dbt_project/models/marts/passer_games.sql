with snaps as (select * from {{ ref('int_snaps') }}),

players as (select * from {{ ref('season_players') }})

select
    snaps.season,
    season_type,
    week,
    game_id,
    player_id,
    name,
    mode(posteam) as team,
    mode(defteam) as opponent,
    {{ aggregate_efficiency() }}
from snaps
join players on snaps.dropback_player_id = players.player_id
group by all
