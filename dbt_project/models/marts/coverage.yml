version: 2

models:
  - name: game_coverage
    description: One row for each game of a loaded season, whether or not its plays are stored.
    data_tests:
      - unique_combination_of_columns:
          name: game_coverage_has_one_row_for_each_game
          arguments: { columns: [season, game_id] }
      - expression_is_true:
          name: every_game_with_a_result_has_plays
          arguments: { expression: has_plays or not has_result }
          config:
            severity: warn
            meta: { says: games have a result and no plays, advice: Results leave them out until nflverse has them. }
      - expression_is_true:
          name: every_game_adds_up_to_its_final_score
          arguments: { expression: is_score_sound or not has_plays or not has_result }
          config:
            severity: warn
            meta: { says: games do not add up to their final score, advice: The EP model does not train on them. }
    columns:
      - { name: season, description: The year in which the season began. }
      - { name: game_id, description: nflverse's game id. }
      - { name: week, description: "The week, counting on through the playoffs." }
      - { name: game_type, description: "REG, or the playoff round: WC, DIV, CON or SB. Without a schedule, POST or SB." }
      - { name: gameday, description: "The day, as YYYY-MM-DD." }
      - { name: has_result, description: The game is over. }
      - { name: has_plays, description: Its plays are stored. }
      - { name: is_score_sound, description: "Its scoring plays, running score and final score agree." }

  - name: season_coverage
    description: One row for each loaded season.
    data_tests:
      - unique_combination_of_columns:
          name: season_coverage_has_one_row_for_each_season
          arguments: { columns: [season] }
    columns:
      - { name: season, description: The year in which the season began. }
      - { name: games_scheduled, description: Games on the schedule so far. }
      - { name: games_played, description: Those with a result. }
      - { name: games_held, description: Those whose plays are stored. }
      - { name: last_week, description: The last week with plays. }
      - { name: last_gameday, description: The day of the last game with plays. }
      - { name: is_complete, description: "The final has been played, and at least 80% of the games are stored." }

unit_tests:
  - name: is_score_sound_requires_consistent_scores
    model: game_coverage
    given:
      - input: ref('stg_games')
        rows:
          - { season: 2020, game_id: consistent, home_score: 7, away_score: 3, has_result: true }
          - { season: 2020, game_id: wrong_team, home_score: 7, away_score: 3, has_result: true }
          - { season: 2020, game_id: wrong_final, home_score: 10, away_score: 0, has_result: true }
          - { season: 2020, game_id: lost_score, home_score: 7, away_score: 3, has_result: true }
          - { season: 2020, game_id: no_plays, home_score: 7, away_score: 3, has_result: true }
      - input: ref('int_game_scores')
        format: csv
        rows: |
          season,game_id,running_home_score,running_away_score,points_from_plays,miscredited_touchdowns
          2020,consistent,7,3,10,0
          2020,wrong_team,7,3,10,1
          2020,wrong_final,7,3,10,0
          2020,lost_score,7,3,7,0
    expect:
      rows:
        - { game_id: consistent, has_plays: true, is_score_sound: true }
        - { game_id: wrong_team, has_plays: true, is_score_sound: false }
        - { game_id: wrong_final, has_plays: true, is_score_sound: false }
        - { game_id: lost_score, has_plays: true, is_score_sound: false }
        - { game_id: no_plays, has_plays: false, is_score_sound: false }
