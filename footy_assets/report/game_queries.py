"""The queries of a game's review, shared by `footy game` and the pages.

Each function takes `condition`, SQL on `season` or `game_id` that selects the games, and returns SQL over the views of
report/views.py.
"""

from footy_assets.field.yard_lines import MIDFIELD

MARGIN_PARTS = {
    "passing": "Passing",
    "rushing": "Rushing",
    "turnovers": "Turnovers",
    "penalties": "Penalties",
    "special_teams": "Special teams",
    "other": "Other",
}

_QUARTER_SECONDS = "half_seconds_remaining - if(qtr in (1, 3), 900, 0)"
_PERIOD = "case when qtr <= 4 then 'Q' || qtr when qtr = 5 then 'OT' else 'OT' || (qtr - 4) end"
_CLOCK = f"{_PERIOD} || printf(' %d:%02d', ({_QUARTER_SECONDS}) // 60, ({_QUARTER_SECONDS}) % 60)"
_YARD_LINE = f"""
    case when yardline_100 = {MIDFIELD} then 'midfield'
    when yardline_100 > {MIDFIELD} then 'own ' || (100 - yardline_100)
    else 'opp ' || yardline_100 end
"""
_SITUATION = f"""
    concat_ws(', ', {_CLOCK},
        ['1st', '2nd', '3rd', '4th'][down] || ' and ' || if(ydstogo >= yardline_100, 'goal', ydstogo::varchar)
            || ' at ' || {_YARD_LINE},
        posteam || case sign(posteam_score - defteam_score) when 1 then ' up ' when -1 then ' down ' else ' tied ' end
            || posteam_score || '-' || defteam_score)
"""
# Where a file has no `fumble_lost`, the description tells: it capitalizes RECOVERED when possession changes.
_IS_FUMBLE_LOST = """
    coalesce(fumble_lost = 1, fumble = 1 and regexp_matches("desc", 'RECOVERED by|FUMBLES.*Touchback'), false)
"""
_IS_TURNOVER = f"(coalesce(interception = 1, false) or {_IS_FUMBLE_LOST}) and not is_two_point_try"
# Timeouts and period markers are rows of the play-by-play, but not plays.
_IS_PLAY = "posteam is not null and play_type is not null and (play_type != 'no_play' or penalty = 1)"


def build_games_query(condition: str) -> str:
    """Return a row for each game. Its score is the final one if `is_final`, and otherwise the latest in the plays."""
    return f"""
        select game_id, played.season, played.week, coalesce(gameday, game_date) as gameday,
            played.away_team, played.home_team,
            coalesce(games.home_score, played.home_score) is not null as is_final,
            coalesce(games.away_score, played.away_score, running_away_score, 0)::int as away_score,
            coalesce(games.home_score, played.home_score, running_home_score, 0)::int as home_score
        from (
            select game_id, min(season) as season, min(week) as week, min(game_date) as game_date,
                min(away_team) as away_team, min(home_team) as home_team,
                max(away_score) as away_score, max(home_score) as home_score,
                max(if(posteam = away_team, posteam_score_post, defteam_score_post)) as running_away_score,
                max(if(posteam = home_team, posteam_score_post, defteam_score_post)) as running_home_score
            from report_plays where {condition} group by game_id
        ) as played left join games using (game_id)
        order by gameday, game_id
    """


def build_part_totals_query(condition: str) -> str:
    """Return the play count and EPA of each game, team and part of MARGIN_PARTS. Each play is in one part.

    A play counts for its offense, except that a punt lost by its receivers counts against them.
    """
    return f"""
        select game_id, part, if(is_lost_return, defteam, posteam) as team, count(*) as plays,
            sum(if(is_lost_return, -epa, epa)) as epa
        from (
            select game_id, posteam, defteam, epa,
                case
                    when {_IS_TURNOVER} then 'turnovers'
                    when play_type = 'no_play' then 'penalties'
                    when play_type in ('pass', 'qb_spike') or is_dropback then 'passing'
                    when play_type in ('run', 'qb_kneel') then 'rushing'
                    else 'special_teams'
                end as part,
                part = 'turnovers' and play_type in ('punt', 'field_goal') as is_lost_return
            from report_plays where {condition} and {_IS_PLAY} and epa is not null
        )
        group by all order by all
    """


def build_drives_query(condition: str) -> str:
    """Return a row for each possession that has a snap, with its start, length, EPA and result."""
    return f"""
        with snaps as (
            select game_id, play_order, posteam, defteam, td_team, play_type, qtr, half_seconds_remaining, down,
                ydstogo, yardline_100, yards_gained, epa,
                case
                    when td_team = posteam then 'Touchdown'
                    when interception = 1 then 'Interception'
                    when play_type = 'punt' then 'Punt'
                    when play_type = 'field_goal' then if(field_goal_result = 'made', 'Field goal', 'Missed field goal')
                    when safety = 1 then 'Safety'
                    when {_IS_FUMBLE_LOST} then 'Fumble'
                end as ending,
                least((qtr + 1) // 2, 3) as half
            from report_plays where {condition} and {_IS_PLAY} and down is not null
        ),
        boundaries as (
            select *,
                coalesce(lag(ending) over game is not null or lag((posteam, half)) over game != (posteam, half), false)
                    or row_number() over game = 1 as is_first,
                lead(half) over game as next_half
            from snaps window game as (partition by game_id order by play_order)
        ),
        numbered as materialized (
            select *, sum(is_first::int) over (partition by game_id order by play_order)::int as drive,
                play_type not in ('no_play', 'punt', 'field_goal') as is_scrimmage
            from boundaries
        )
        select game_id, drive, posteam as team, {_CLOCK} as clock, {_YARD_LINE} as start, plays,
            yardline_100 - end_yardline_100 as yards, total_epa as epa, result
        from (from numbered where is_first) join (
            select game_id, drive, count(*) filter (is_scrimmage) as plays, sum(epa) as total_epa,
                arg_max(yardline_100 - if(is_scrimmage, coalesce(yards_gained, 0), 0), play_order) as end_yardline_100,
                arg_max(
                    case
                        when ending is not null then ending || if(td_team = defteam, ', return TD', '')
                        when down = 4 and yards_gained < ydstogo and play_type != 'qb_kneel' then 'Downs'
                        when next_half = half then 'Lost possession'
                        when half = 1 and next_half = 2 then 'End of half'
                        when next_half = 3 then 'End of regulation'
                        when half = 1 or half = 2 and half_seconds_remaining > 120 then 'Unfinished'
                        else 'End of game'
                    end,
                    play_order
                ) as result
            from numbered group by game_id, drive
        ) using (game_id, drive)
        order by game_id, drive
    """


def build_players_query(condition: str) -> str:
    """Return a row for each game, role and player: passers on dropbacks, receivers on targets, rushers on runs."""
    roles = {
        "passer": ("dropback_player_id", "is_dropback"),
        "receiver": ("receiver_player_id", "is_pass"),
        "rusher": ("rusher_player_id", "is_designed_run"),
    }
    role_queries = " union all ".join(
        f"""
        select season, game_id, posteam as team, '{role}' as role, {player_id} as player_id, count(*) as plays,
            count(*) filter (complete_pass = 1) as completions, count(*) filter (is_pass) as passes,
            coalesce(sum(yards_gained), 0)::int as yards, count(*) filter (td_team = posteam) as touchdowns,
            count(*) filter (interception = 1) as interceptions, sum(epa) as epa, avg(epa) as epa_per_play,
            avg(is_success::int) as success_rate, avg(cpoe) as cpoe
        from report_plays where {condition} and {role_condition} and {player_id} is not null and epa is not null
        group by all
        """
        for role, (player_id, role_condition) in roles.items()
    )
    return f"""
        select game_id, totals.team, role, player_id, coalesce(name, player_id) as name,
            totals.* exclude (season, game_id, team, role, player_id)
        from ({role_queries}) as totals left join season_players using (season, player_id)
        order by game_id, role, plays desc, epa desc, player_id
    """


def build_biggest_plays_query(condition: str, play_count: int) -> str:
    """Return each game's `play_count` largest changes of footy's win probability, or of EPA where it has none.

    `team` is the team that gained; `swing` (0 to 1) and `points` are its gain.
    """
    return f"""
        select game_id, play_id, play_order, if(coalesce(own_wpa, epa) < 0, defteam, posteam) as team,
            if(team = posteam, defteam, posteam) as opposing_team, abs(own_wpa) as swing,
            if(team = posteam, epa, -epa) as points, {_SITUATION} as situation, "desc" as description
        from (
            from (select season, game_id, play_order, epa from report_plays where {condition} and {_IS_PLAY})
            left join (from report_win_probabilities where {condition}) using (season, game_id, play_order)
            select game_id, play_order, own_wpa where coalesce(own_wpa, epa) is not null
            qualify row_number() over (
                partition by game_id order by abs(own_wpa) desc nulls last, abs(epa) desc, play_order
            ) <= {play_count:d}
        ) join (from report_plays where {condition}) using (game_id, play_order)
        order by swing desc nulls last, abs(epa) desc, game_id, play_order
    """


def build_decisions_query(condition: str) -> str:
    """Return each fourth down and try, with the win probability of each option and the grade of the choice."""
    return f"""
        select game_id, play_id, play_order, type, team, coach, {_SITUATION} as situation, decision, recommendation,
            confidence, wp_lost, grade, go_wp, fg_wp, punt_wp, kick_wp, "desc" as description
        from (
            select 'fourth_down' as type, * from report_fourth_downs where {condition}
            union all select 'try', * from report_tries where {condition}
        )
        join (from report_plays where {condition}) using (season, game_id, play_order)
        order by game_id, play_order
    """


def build_win_probability_query(condition: str) -> str:
    """Return the home team's win probability before each play, by `minute` of play since the opening kickoff."""
    period_seconds = "if(qtr > 4 and season_type = 'REG' and season >= 2017, 600, 900)"
    return f"""
        select game_id, round(15 * (qtr - 1) + ({period_seconds} - ({_QUARTER_SECONDS})) / 60, 2) as minute,
            round(if(posteam = home_team, own_wp, 1 - own_wp), 3) as home_wp
        from (from report_plays where {condition} and {_IS_PLAY})
        join (from report_win_probabilities where {condition}) using (season, game_id, play_order)
        where own_wp is not null and minute is not null order by game_id, play_order
    """
