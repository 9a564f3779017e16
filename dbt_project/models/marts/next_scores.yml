version: 2

models:
  - name: next_scores
    description: >
      One row for each play that has an offense: the next score in the same half, from the offense's side.
      Overtime is a half of its own, and tries do not count. On a kickoff the offense is the receiving team.
    data_tests:
      - unique_combination_of_columns:
          name: next_scores_has_one_row_for_each_play
          arguments: { columns: [game_id, play_order] }
    columns:
      - { name: season, description: The year in which the season began. }
      - { name: game_id, description: nflverse's game id. }
      - { name: play_order, description: "The play's position in its game, from 1." }
      - { name: next_score, description: "td, fg, safety, no_score, opp_td, opp_fg or opp_safety." }
      - { name: is_scoring_play, description: That score came on this play. }

unit_tests:
  # One test with a game for each case, because every test adds to every season's build.
  - name: next_score_is_first_remaining_score_in_half
    model: next_scores
    given:
      - input: ref('plays')
        format: csv
        rows: |
          game_id,play_order,game_half,posteam,defteam,td_team,field_goal_result,safety,two_point_conv_result,posteam_score,posteam_score_post
          defensive_touchdown,1,Half1,A,B,,,,,,
          defensive_touchdown,2,Half1,A,B,B,,,,,
          return_touchdowns,1,Half1,A,B,B,,,,,
          return_touchdowns,2,Half1,A,B,A,,,,,
          missed_field_goal,1,Half1,A,B,,missed,,,,
          missed_field_goal,2,Half1,B,A,,made,,,,
          safeties,1,Half1,A,B,,,1,,0,0
          safeties,2,Half1,B,A,,,1,,2,4
          end_of_half,1,Half1,A,B,,,,,,
          end_of_half,2,Half1,,,,,,,,
          end_of_half,3,Half2,B,A,B,,,,,
          overtime,1,Half2,A,B,,,,,,
          overtime,2,Overtime,B,A,,,,,,
          overtime,3,Overtime,A,B,,made,,,,
          returned_try,1,Half2,A,B,B,,,failure,,
    expect:
      format: csv
      rows: |
        game_id,play_order,next_score,is_scoring_play
        defensive_touchdown,1,opp_td,false
        defensive_touchdown,2,opp_td,true
        return_touchdowns,1,opp_td,true
        return_touchdowns,2,td,true
        missed_field_goal,1,opp_fg,false
        missed_field_goal,2,fg,true
        safeties,1,opp_safety,true
        safeties,2,safety,true
        end_of_half,1,no_score,false
        end_of_half,3,td,true
        overtime,1,no_score,false
        overtime,2,opp_fg,false
        overtime,3,fg,true
        returned_try,1,no_score,false
