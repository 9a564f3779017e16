version: 2

models:
  - name: stg_plays
    description: One row for each play, with nflverse's columns under their own names.
    columns:
      - { name: game_id, description: nflverse's game id. }
      - { name: play_order, description: "The play's position in its game, from 1." }
      - { name: is_two_point_try, description: The play is flagged as a two-point try or has a try's result. }

  - name: stg_games
    description: One row for each of the season's scheduled games, with the conditions that `plays` fills in.
    columns:
      - { name: season, description: The year in which the season began. }
      - { name: game_id, description: nflverse's game id. }
      - { name: week, description: "The week, counting on through the playoffs." }
      - { name: game_type, description: "REG, or the playoff round: WC, DIV, CON or SB." }
      - { name: gameday, description: "The day, as YYYY-MM-DD." }
      - { name: home_score, description: The home team's final score. }
      - { name: away_score, description: The visitors' final score. }
      - { name: has_result, description: The game is over. }

  - name: stg_rosters
    description: One row for each player on a roster in the season.
    columns:
      - { name: season, description: The year in which the season began. }
      - { name: player_id, description: The player's GSIS id. }
      - { name: name, description: His full name. }
      - { name: position, description: His position. }
      - { name: team, description: His last team of the season. }
      - { name: status, description: "His last status, such as ACT, RES or CUT." }
      - { name: years_exp, description: Seasons in the league before this one. }
      - { name: rookie_year, description: His first season. }
      - { name: draft_number, description: His overall draft pick; empty if undrafted. }

  - name: stg_players
    description: One row for each player who is in the season's plays or rosters, and known to nflverse.
    columns:
      - { name: player_id, description: The player's GSIS id. }
      - { name: name, description: His full name. }
      - { name: position, description: His latest position. }
      - { name: birth_date, description: "His date of birth, as YYYY-MM-DD." }
      - { name: draft_year, description: The year in which he was drafted. }
      - { name: draft_pick, description: His overall draft pick; empty if undrafted. }
      - { name: rookie_season, description: His first season. }
