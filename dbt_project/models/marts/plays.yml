version: 2

models:
  - name: plays
    description: One row for each play, with nflverse's columns under their own names.
    data_tests:
      - unique_combination_of_columns:
          name: plays_has_one_row_for_each_play
          arguments: { columns: [game_id, play_order] }
      - expression_is_true:
          name: a_pass_is_a_dropback_and_a_designed_run_is_not
          arguments: { expression: (is_dropback or not is_pass) and not (is_dropback and is_designed_run) }
    columns: &play_columns
      - { name: season, description: The year in which the season began. }
      - { name: game_id, description: nflverse's game id. }
      - { name: play_id, description: "The play's id. It is not always in order, nor always unique." }
      - { name: play_order, description: "The play's position in its game, from 1." }
      - { name: is_two_point_try, description: The play is a two-point try. }
      - { name: is_pass, description: "A pass attempt by its flags: not a sack, a spike or a two-point try." }
      - { name: is_dropback, description: "A pass, sack or scramble, and not a two-point try." }
      - { name: is_designed_run, description: "A run that is not a scramble, a kneel or a two-point try." }
      - { name: is_success, description: The EPA is above zero. }
      - { name: dropback_player_id, description: "The passer's id, or on a scramble the rusher's." }

  - name: passes
    description: One row for each pass attempt, with the columns of plays.
    data_tests:
      - unique_combination_of_columns:
          name: passes_has_one_row_for_each_pass
          arguments: { columns: [game_id, play_order] }
      - expression_is_true:
          name: nearly_every_pass_has_a_passer
          arguments: { expression: passer_player_id is not null }
          config:
            warn_if: ">0"
            error_if: ">100"
            meta: { says: passes have no passer, advice: Passer ratings leave them out. }
    columns: *play_columns

unit_tests:
  - name: play_classification_uses_flags_not_description
    model: plays
    given:
      - input: ref('stg_plays')
        rows:
          - { play_id: 1, play_type: pass, sack: 0, is_two_point_try: false, passer_player_id: q, desc: "sacked. REVERSED. incomplete" }
          - { play_id: 2, play_type: pass, sack: 1, is_two_point_try: false, passer_player_id: q }
          - { play_id: 3, play_type: pass, sack: 0, is_two_point_try: true, passer_player_id: q }
          - { play_id: 4, play_type: run, qb_dropback: 1, qb_scramble: 1, is_two_point_try: false, rusher_player_id: q }
          - { play_id: 5, play_type: run, qb_dropback: 0, qb_scramble: 0, is_two_point_try: false, rusher_player_id: r }
          - { play_id: 6, play_type: qb_kneel, qb_dropback: 0, is_two_point_try: false, rusher_player_id: q }
      - { input: ref('stg_games'), rows: [] }
    expect:
      rows:
        - { play_id: 1, is_pass: true, is_dropback: true, is_designed_run: false, dropback_player_id: q }
        - { play_id: 2, is_pass: false, is_dropback: true, is_designed_run: false, dropback_player_id: q }
        - { play_id: 3, is_pass: false, is_dropback: false, is_designed_run: false, dropback_player_id: null }
        - { play_id: 4, is_pass: false, is_dropback: true, is_designed_run: false, dropback_player_id: q }
        - { play_id: 5, is_pass: false, is_dropback: false, is_designed_run: true, dropback_player_id: null }
        - { play_id: 6, is_pass: false, is_dropback: false, is_designed_run: false, dropback_player_id: null }

  - name: missing_optional_values_are_filled
    model: plays
    given:
      - input: ref('stg_plays')
        format: csv
        rows: |
          game_id,play_order,play_type,qtr,posteam,home_team,posteam_score,defteam_score,wind,is_two_point_try,complete_pass,interception,sack
          g,1,kickoff,1,H,H,0,0,5,false,0,0,0
          g,2,pass,1,H,H,0,0,,false,0,0,0
          g,3,pass,1,H,H,0,0,,false,0,1,0
      - input: ref('stg_games')
        rows:
          - { game_id: g, wind: 9, spread_line: -3.5 }
    expect:
      rows:
        - { play_order: 1, wind: 5, spread_line: -3.5, home_opening_kickoff: 1, incomplete_pass: null }
        - { play_order: 2, wind: 9, spread_line: -3.5, home_opening_kickoff: 1, incomplete_pass: 1 }
        - { play_order: 3, wind: 9, spread_line: -3.5, home_opening_kickoff: 1, incomplete_pass: 0 }
