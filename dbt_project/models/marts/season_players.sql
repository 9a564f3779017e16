with plays as (select * from {{ ref('plays') }}),

rosters as (select * from {{ ref('stg_rosters') }}),

players as (select * from {{ ref('stg_players') }}),

player_plays as (
    {% for role in ['passer', 'receiver', 'rusher', 'punter', 'kicker'] %}
    select season, week, game_id, posteam, {{ role }}_player_id as player_id, {{ role }}_player_name as name
    from plays
    -- On a kickoff, posteam is the receiving team.
    where {{ role }}_player_id is not null and play_type is distinct from 'kickoff'
    {{ 'union all' if not loop.last }}
    {% endfor %}
),

participants as (
    select season, player_id, max(name) as name, arg_max(posteam, (week, game_id, posteam)) as team
    from player_plays
    group by all
)

select
    season,
    player_id,
    coalesce(rosters.name, players.name, participants.name, player_id) as name,
    coalesce(rosters.position, players.position) as position,
    coalesce(participants.team, rosters.team) as team,
    status,
    coalesce(years_exp, if(rookie_season <= season, season - rookie_season, null)) as years_exp,
    coalesce(rookie_year, rookie_season) as rookie_year,
    coalesce(draft_number, draft_pick) as draft_number,
    draft_year,
    birth_date,
    rosters.player_id is not null as is_rostered
from rosters
full join participants using (season, player_id)
left join players using (player_id)
