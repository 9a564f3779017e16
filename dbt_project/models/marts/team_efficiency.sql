with plays as (select * from {{ ref('plays') }}),

snaps as (select * from {{ ref('int_snaps') }}),

all_plays as (
    select season, coalesce(season_type, 'ALL') as season_type, posteam as team, avg(epa) as all_plays_epa
    from plays
    where posteam is not null
    group by plays.season, plays.posteam, rollup (plays.season_type)
),

offense as (
    select
        season,
        coalesce(season_type, 'ALL') as season_type,
        posteam as team,
        count(distinct game_id) as games,
        count(*) as off_plays,
        avg(epa) as off_epa,
        avg(epa) filter (is_dropback) as dropback_epa,
        avg(epa) filter (not is_dropback) as rush_epa,
        avg(is_success::int) as success_rate
    from snaps
    group by snaps.season, snaps.posteam, rollup (snaps.season_type)
),

defense as (
    select
        season,
        coalesce(season_type, 'ALL') as season_type,
        defteam as team,
        count(*) as def_plays,
        avg(epa) as def_epa,
        avg(is_success::int) as def_success_rate
    from snaps
    group by snaps.season, snaps.defteam, rollup (snaps.season_type)
)

select *
from all_plays
full join offense using (season, season_type, team)
full join defense using (season, season_type, team)
