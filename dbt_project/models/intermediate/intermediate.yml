version: 2

models:
  - name: int_snaps
    description: One row for each dropback or designed run that has an EPA. Efficiency is measured on these.
    columns:
      - { name: season, description: The year in which the season began. }
      - { name: season_type, description: REG or POST. }
      - { name: week, description: "The week, counting on through the playoffs." }
      - { name: game_id, description: nflverse's game id. }
      - { name: play_order, description: "The play's position in its game, from 1." }
      - { name: posteam, description: The offense. }
      - { name: defteam, description: The defense. }
      - { name: is_dropback, description: "A pass, sack or scramble; otherwise a designed run." }
      - { name: dropback_player_id, description: Who dropped back. }
      - { name: epa, description: nflverse's expected points added. }
      - { name: is_success, description: The EPA is above zero. }
      - { name: cpoe, description: Completion percentage over expected. }

  - name: int_game_scores
    description: One row for each game with plays, with its score counted in three ways.
    columns:
      - { name: season, description: The year in which the season began. }
      - { name: game_id, description: nflverse's game id. }
      - { name: week, description: "The week, counting on through the playoffs." }
      - { name: game_type, description: "REG, SB, or POST for any other playoff game." }
      - { name: is_final_inferred, description: "The file has no final scores, so the running score stands in." }
      - { name: gameday, description: "The day, as YYYY-MM-DD." }
      - { name: home_score, description: "The home team's final score, as the play-by-play file gives it." }
      - { name: away_score, description: "The visitors' final score, likewise." }
      - { name: running_home_score, description: The home team's highest running score. }
      - { name: running_away_score, description: The visitors' highest running score. }
      - { name: points_from_plays, description: "Both teams' points, added up from the scoring plays' flags." }
      - { name: miscredited_touchdowns, description: Touchdowns after which the credited team's score did not rise. }

unit_tests:
  - name: final_scores_and_super_bowl_are_inferred_without_schedule
    model: int_game_scores
    given:
      - input: ref('plays')
        format: csv
        rows: |
          season,game_id,week,season_type,qtr,half_seconds_remaining,posteam,defteam,home_team,away_team,posteam_score_post,defteam_score_post
          2022,conference,21,POST,4,5,H,A,H,A,10,7
          2022,conference,21,POST,4,5,,,H,A,7,10
          2022,final,22,POST,3,5,H,A,H,A,3,0
    expect:
      rows:
        - { game_id: conference, game_type: POST, home_score: 10, away_score: 7 }
        - { game_id: final, game_type: SB, home_score: null, away_score: null }
