version: 2

models:
  - name: season_players
    description: One row for each season and player who was on a roster or named in a play.
    data_tests:
      - unique_combination_of_columns:
          name: season_players_has_one_row_for_each_player
          arguments: { columns: [season, player_id] }
    columns:
      - { name: season, description: The year in which the season began. }
      - { name: player_id, description: The player's GSIS id. }
      - { name: name, description: "His full name, or his name in the plays where no roster has him." }
      - { name: position, description: His position. }
      - { name: team, description: "The team of his last play, or else of his last roster entry." }
      - { name: status, description: "His last roster status, such as ACT, RES or CUT." }
      - { name: years_exp, description: Seasons in the league before this one. }
      - { name: rookie_year, description: His first season. }
      - { name: draft_number, description: His overall draft pick; empty if undrafted. }
      - { name: birth_date, description: "His date of birth, as YYYY-MM-DD." }
      - { name: draft_year, description: The year in which he was drafted. }
      - { name: is_rostered, description: He is in the season's roster file. }

unit_tests:
  - name: players_are_keyed_by_id_not_name
    model: season_players
    given:
      - input: ref('plays')
        rows:
          - { season: 2020, week: 1, posteam: A, rusher_player_id: one, rusher_player_name: A.Back }
          - { season: 2020, week: 2, posteam: B, rusher_player_id: one, rusher_player_name: A.Back II }
          - { season: 2020, week: 2, posteam: C, receiver_player_id: two, receiver_player_name: A.Back }
      - input: ref('stg_rosters')
        rows:
          - { season: 2020, player_id: one, name: Any Back, team: A }
      - input: ref('stg_players')
        rows:
          - { player_id: one, draft_pick: 32, rookie_season: 2018 }
    expect:
      rows:
        - { player_id: one, name: Any Back, team: B, is_rostered: true, draft_number: 32, years_exp: 2 }
        - { player_id: two, name: A.Back, team: C, is_rostered: false, draft_number: null, years_exp: null }
