"""Kickoffs, punts, field goals and tries."""

from footy_assets.demo.game_state import TOUCHBACK_YARDLINE, Row, SimulatedGame, record_player_role
from footy_assets.demo.play_values import (
    EXTRA_POINT_RATE,
    FIELD_GOAL_DEPTH,
    KICKOFF_YARDLINE,
    TWO_POINT_RATE,
    compute_field_goal_probability,
)
from footy_assets.demo.punt_flight import BLOCKED, FAKE, PuntFlight, simulate_flight
from footy_assets.demo.punt_formation import BLOCK_DEPTH, BLOCKER, GUNNERS, PROTECTOR
from footy_assets.demo.scrimmage import record_rush
from footy_assets.field.geometry import END_ZONE

BLOCK_RATE, FAKE_RATE = 0.007, 0.008


def simulate_kickoff(game: SimulatedGame) -> None:
    """Simulate `game`'s kickoff. As in nflverse, `posteam` is the receiving team and `yardline_100` the kick's spot."""
    rng, kicking, kick_yardline = game.rng, game.offense, 20 if game.next_phase == "free_kick" else 35
    game.swap_possession(KICKOFF_YARDLINE)
    row = game.record_play("kickoff")
    row["yardline_100"] = kick_yardline
    record_player_role(row, "kicker", kicking.kicker)
    if kick_yardline == 35 and rng.random() < 0.6:
        row["touchback"], row["kick_distance"] = 1, 65
        row["desc"] = (
            f"{kicking.kicker} kicks 65 yards from {game.format_yardline(kick_yardline)} to end zone, Touchback."
        )
        return
    returner, kick_yards = game.offense.returner, rng.randint(56, 64)
    catch_yardline = kick_yardline + kick_yards
    yards = catch_yardline if rng.random() < 0.006 else min(catch_yardline - 1, round(rng.gammavariate(9, 2.5)))
    row["desc"] = f"{kicking.kicker} kicks {kick_yards} yards from {game.format_yardline(kick_yardline)} "
    row["desc"] += f"to {game.format_yardline(catch_yardline)}. {returner}"
    row["kick_distance"], row["return_yards"] = kick_yards, yards
    game.advance_clock(6)
    if yards == catch_yardline:
        row["desc"] += f" for {yards} yards"
        game.score_touchdown(row, game.offense, returner)
    else:
        row["desc"] += f" to {game.format_yardline(catch_yardline - yards)} for {yards} yards."
        game.set_first_down(catch_yardline - yards)


def simulate_field_goal(game: SimulatedGame) -> None:
    """Simulate a field-goal attempt from `game`'s current yard line."""
    row = game.record_snap("field_goal")
    is_good = game.rng.random() < compute_field_goal_probability(game.yardline)
    row["field_goal_result"] = "made" if is_good else "missed"
    row["kick_distance"] = game.yardline + FIELD_GOAL_DEPTH + END_ZONE
    record_player_role(row, "kicker", game.offense.kicker)
    row["desc"] += (
        f"{game.offense.kicker} {row['kick_distance']:.0f} yard field goal is "
        f"{'GOOD' if is_good else 'No Good'}, Center-{game.offense.snapper}."
    )
    if is_good:
        game.add_points(row, game.offense, 3)
        game.next_phase = "kickoff"
    else:
        game.swap_possession(min(TOUCHBACK_YARDLINE, 100 - game.yardline - FIELD_GOAL_DEPTH))


def simulate_try(game: SimulatedGame) -> None:
    """Simulate the extra point or two-point attempt of `game`'s offense."""
    rng, team = game.rng, game.offense
    if (game.quarter == 4 and game.lead in (-10, -5, -2, 1, 5)) or rng.random() < 0.03:
        is_good, target = rng.random() < TWO_POINT_RATE, rng.choice(team.targets)
        row = game.record_play(
            "pass",
            f"TWO-POINT CONVERSION ATTEMPT. {team.passer} pass to {target} is "
            f"{'complete. ATTEMPT SUCCEEDS' if is_good else 'incomplete. ATTEMPT FAILS'}.",
        )
        row["pass"] = row["pass_attempt"] = row["qb_dropback"] = row["two_point_attempt"] = 1
        row.update(yardline_100=2, yards_gained=2 * is_good, two_point_conv_result="success" if is_good else "failure")
        record_player_role(row, "passer", team.passer)
        record_player_role(row, "receiver", target)
        points = 2
    else:
        is_good = rng.random() < EXTRA_POINT_RATE
        desc = f"{team.kicker} extra point is {'GOOD' if is_good else 'No Good'}, Center-{team.snapper}."
        row = game.record_play("extra_point", desc)
        row.update(yardline_100=15, extra_point_result="good" if is_good else "failed")
        row["kick_distance"] = 15 + FIELD_GOAL_DEPTH + END_ZONE
        record_player_role(row, "kicker", team.kicker)
        points = 1
    if is_good:
        game.add_points(row, team, points)
    game.next_phase = "kickoff"


def simulate_punt(game: SimulatedGame) -> None:
    """Simulate a punt, and append its flight to `game.punts` for the tracking files."""
    rng, punter, receiving = game.rng, game.offense.punter, game.defense
    flight = simulate_flight(rng, game.yardline, punter.skills["leg"], punter.skills["spread"])
    uniform_draw = rng.random()
    if uniform_draw < FAKE_RATE:
        row = game.record_snap("run", "Punt formation")
        flight.result = FAKE
        record_rush(game, row, game.offense.get_punt_unit_player(PROTECTOR), round(rng.gauss(game.ydstogo, 4)))
    else:
        row = game.record_snap("punt")
        row.update(punt_blocked=0, touchback=0, kick_distance=0, return_yards=0)
        record_player_role(row, "punter", punter)
        if uniform_draw < FAKE_RATE + BLOCK_RATE:
            flight.result = BLOCKED
            _record_blocked_punt(game, row)
        else:
            _finish_punt(game, row, flight)
    has_kept_possession = game.offense is not receiving
    next_yardline = 0 if "touchdown" in row else game.yardline
    net_yards = row["yardline_100"] - (next_yardline if has_kept_possession else 100 - next_yardline)
    if "safety" in row:
        net_yards = row["yardline_100"] - 100
    game.punts.append({"game_id": game.game_id, "play_id": row["play_id"], **vars(flight), "net_yards": net_yards})


def _record_blocked_punt(game: SimulatedGame, row: Row) -> None:
    blocker, yardline = game.defense.get_punt_unit_player(BLOCKER), game.yardline + BLOCK_DEPTH
    row["punt_blocked"] = 1
    row["desc"] += f"{game.offense.punter} punt is BLOCKED by {blocker}, Center-{game.offense.snapper}"
    if yardline >= 100:
        row["desc"] += ", ball out of bounds in End Zone"
        game.score_safety(row)
    else:
        row["desc"] += f", RECOVERED by {game.defense.code}-{blocker} at {game.format_yardline(yardline)}."
        row["return_yards"] = game.record_return(row, blocker, yardline, round(game.rng.expovariate(1 / 12)))


def _finish_punt(game: SimulatedGame, row: Row, flight: PuntFlight) -> None:
    kicking, returner = game.offense, game.defense.returner
    is_touchback = flight.result == "Touchback"
    kick_yards = game.yardline if is_touchback else min(round(flight.end_distance), game.yardline - 1)
    end_yardline = game.yardline - kick_yards
    row["kick_distance"], row["touchback"] = kick_yards, int(is_touchback)
    row["punt_fair_catch"] = int(flight.result == "Fair Catch")
    end_label = "end zone" if is_touchback else game.format_yardline(end_yardline)
    row["desc"] += f"{kicking.punter} punts {kick_yards} yards to {end_label}, Center-{kicking.snapper}"
    if flight.result == "Return":
        row["desc"] += "."
        row["return_yards"] = flight.return_yards = game.record_return(row, returner, end_yardline, flight.return_yards)
        return
    if flight.result == "Muffed":
        row["fumble"] = 1
        row["desc"] += f". {returner} MUFFS catch"
        if game.rng.random() < 0.35:
            row["desc"] += f", RECOVERED by {kicking.code}-{kicking.get_punt_unit_player(GUNNERS[0])} at {end_label}."
            row["fumble_lost"] = 1
            game.drive += 1
            game.set_first_down(end_yardline)
            return
    row["desc"] += {
        "Touchback": ", Touchback.",
        "Out of Bounds": ", out of bounds.",
        "Downed": f", downed by {kicking.code}-{kicking.get_punt_unit_player(GUNNERS[0])}.",
        "Fair Catch": f", fair catch by {returner}.",
        "Muffed": f", and recovers at {end_label}.",
    }[flight.result]
    game.swap_possession(TOUCHBACK_YARDLINE if is_touchback else 100 - end_yardline)
