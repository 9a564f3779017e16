with snaps as (select * from {{ ref('int_snaps') }})

select
    season,
    season_type,
    week,
    game_id,
    posteam as team,
    defteam as opponent,
    {{ aggregate_efficiency() }},
    avg(epa) filter (is_dropback) as dropback_epa,
    avg(epa) filter (not is_dropback) as rush_epa
from snaps
group by all
