version: 2

models:
  - name: team_efficiency
    description: One row for each season, part of the season (REG, POST or ALL) and team.
    data_tests:
      - unique_combination_of_columns:
          name: team_efficiency_has_one_row_for_each_team
          arguments: { columns: [season, season_type, team] }
      - expression_is_true:
          name: offense_epa_lies_between_dropbacks_and_runs
          arguments:
            expression: off_epa between least(dropback_epa, rush_epa) - 1e-9 and greatest(dropback_epa, rush_epa) + 1e-9
    columns:
      - &season { name: season, description: The year in which the season began. }
      - { name: season_type, description: "REG, POST, or ALL for both." }
      - &team { name: team, description: The franchise. }
      - { name: all_plays_epa, description: "Mean EPA over every row with the team in possession, kicks included; higher is better." }
      - { name: games, description: Games with stored plays. }
      - { name: off_plays, description: The offense's runs and dropbacks. }
      - { name: off_epa, description: EPA for each run or dropback; higher is better. }
      - &dropback_epa { name: dropback_epa, description: EPA for each dropback; higher is better. }
      - &rush_epa { name: rush_epa, description: EPA for each designed run; higher is better. }
      - &success_rate { name: success_rate, description: The share of plays with an EPA above zero; higher is better. }
      - { name: def_plays, description: Runs and dropbacks that the defense faced. }
      - { name: def_epa, description: EPA allowed for each run or dropback; lower is better. }
      - { name: def_success_rate, description: The success rate allowed; lower is better. }

  - name: team_games
    description: One row for each game and offense.
    data_tests:
      - unique_combination_of_columns:
          name: team_games_has_one_row_for_each_offense
          arguments: { columns: [game_id, team] }
    columns:
      - *season
      - &season_type { name: season_type, description: REG or POST. }
      - &week { name: week, description: "The week, counting on through the playoffs." }
      - &game_id { name: game_id, description: nflverse's game id. }
      - *team
      - &opponent { name: opponent, description: The defense. }
      - { name: plays, description: Runs and dropbacks. }
      - &epa_per_play { name: epa_per_play, description: Their mean EPA; higher is better. }
      - *success_rate
      - &cpoe { name: cpoe, description: "Completion percentage over expected, in points; higher is better." }
      - *dropback_epa
      - *rush_epa

  - name: passer_games
    description: One row for each game and player who dropped back in it.
    data_tests:
      - unique_combination_of_columns:
          name: passer_games_has_one_row_for_each_passer
          arguments: { columns: [game_id, player_id] }
    columns:
      - *season
      - *season_type
      - *week
      - *game_id
      - { name: player_id, description: The passer's GSIS id. }
      - { name: name, description: His name. }
      - *team
      - *opponent
      - { name: plays, description: "Dropbacks: passes, sacks and scrambles." }
      - *epa_per_play
      - *success_rate
      - *cpoe

unit_tests:
  - name: season_type_all_pools_regular_season_and_playoffs
    model: team_efficiency
    given:
      - input: ref('plays')
        rows:
          - { season: 2020, season_type: REG, posteam: A, epa: 1 }
          - { season: 2020, season_type: REG, posteam: A, epa: 2 }
          - { season: 2020, season_type: POST, posteam: A, epa: 6 }
      - input: ref('int_snaps')
        rows:
          - { season: 2020, season_type: REG, posteam: A, defteam: B, epa: 1, is_dropback: true }
          - { season: 2020, season_type: POST, posteam: A, defteam: B, epa: 6, is_dropback: false }
    expect:
      rows:
        - { season_type: REG, team: A, all_plays_epa: 1.5, off_epa: 1, def_epa: null }
        - { season_type: POST, team: A, all_plays_epa: 6, off_epa: 6, def_epa: null }
        - { season_type: ALL, team: A, all_plays_epa: 3, off_epa: 3.5, def_epa: null }
        - { season_type: REG, team: B, all_plays_epa: null, off_epa: null, def_epa: 1 }
        - { season_type: POST, team: B, all_plays_epa: null, off_epa: null, def_epa: 6 }
        - { season_type: ALL, team: B, all_plays_epa: null, off_epa: null, def_epa: 3.5 }
