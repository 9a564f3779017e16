"""Passes, runs and penalties.

`skill_sum` is the sum of the true skills on a play, in EPA per play. The `_PER_EPA` constants convert it to completion
probability, sack probability and yards, and are calibrated so that adding 0.1 to it adds about 0.1 to mean `epa`.
"""

from itertools import accumulate

from footy_assets.demo.game_state import TOUCHBACK_YARDLINE, Row, SimulatedGame, record_player_role
from footy_assets.demo.players import Player

COMPLETION_PER_EPA = 0.29
CATCH_YARDS_PER_EPA = 4.4
SACKS_PER_EPA = 0.045
RUN_YARDS_PER_EPA = 5.8
HOME_ADVANTAGE = 0.015  # EPA per play, added at home and taken off away

# Cumulative weights in depth chart order: five wide receivers, three tight ends, three running backs.
TARGET_SHARES = tuple(accumulate((23, 18, 12, 5, 2, 14, 5, 2, 11, 6, 2)))
CARRY_SHARES = tuple(accumulate((58, 30, 12)))
MEAN_AIR_YARDS = {"WR": 13.0, "TE": 9.5, "RB": 3.5}  # counted from three yards behind the line
RUN_GAPS = ("left end", "left tackle", "left guard", "up the middle", "right guard", "right tackle", "right end")
# Name, yards gained by the offense, whether it is an automatic first down, and the indicator of the nullified play.
PENALTIES = (
    ("False Start", -5, False, None),
    ("Offensive Holding", -10, False, "rush"),
    ("Defensive Offside", 5, False, "pass"),
    ("Defensive Pass Interference", 14, True, "pass"),
)


def compute_completion_probability(air_yards: int, yardline: int, is_hit: bool) -> float:
    """Return `cp`, the completion probability for an average passer and receiver.

    It is linear in `air_yards`, and 0.12 lower for each of `is_hit` and a `yardline` of 10 or less.
    """
    return max(0.3, min(0.86, 0.81 - 0.0155 * air_yards) - 0.12 * is_hit - 0.12 * (yardline <= 10))


def simulate_dropback(game: SimulatedGame, is_hurried: bool) -> None:
    """Simulate a scramble, sack or throw in `game`. `is_hurried` raises the no-huddle rate."""
    rng, passer = game.rng, game.offense.passer
    row = _record_formation(game, "pass", shotgun_rate=0.85, is_hurried=is_hurried)
    row["pass"] = row["qb_dropback"] = 1
    skill_sum = passer.skills["passer"] - game.defense.roster.skills["pass_defense"] + _get_home_advantage(game)
    uniform_draw = rng.random()
    if uniform_draw < 0.05:
        row.update(play_type="run", qb_scramble=1, rush_attempt=1)
        record_player_role(row, "rusher", passer)
        row["desc"] += f"{passer} scrambles {rng.choice(RUN_GAPS)}"
        _finish_carry(
            game, row, passer, round(rng.gammavariate(2, 3.3) + RUN_YARDS_PER_EPA * skill_sum), "rush_touchdown"
        )
        return
    row["pass_attempt"] = 1
    record_player_role(row, "passer", passer)
    if uniform_draw < 0.115 - SACKS_PER_EPA * skill_sum:
        _simulate_sack(game, row)
    else:
        _simulate_throw(game, row, skill_sum)


def simulate_run(game: SimulatedGame, is_hurried: bool) -> None:
    """Simulate a running back's carry in `game`. `is_hurried` raises the no-huddle rate."""
    rng = game.rng
    row = _record_formation(game, "run", shotgun_rate=0.5, is_hurried=is_hurried)
    running_back = rng.choices(game.offense.roster.depth["RB"], cum_weights=CARRY_SHARES)[0]
    skill_sum = running_back.skills["rusher"] - game.defense.roster.skills["rush_defense"] + _get_home_advantage(game)
    yards = rng.gauss(2.8 if game.yardline > 10 else 1.6, 2.8) + RUN_YARDS_PER_EPA * skill_sum
    if rng.random() < 0.17:
        yards += rng.expovariate(1 / 10)
    record_rush(game, row, running_back, round(yards))


def record_rush(game: SimulatedGame, row: Row, runner: Player, yards: int) -> None:
    """Record on `row` a rush of `yards` by `runner`, and update `game`."""
    row["rush"] = row["rush_attempt"] = 1
    record_player_role(row, "rusher", runner)
    row["desc"] += f"{runner} {game.rng.choice(RUN_GAPS)}"
    _finish_carry(game, row, runner, yards, "rush_touchdown")


def simulate_kneel(game: SimulatedGame) -> None:
    """Record a quarterback kneel in `game`, for a loss of one yard."""
    row = game.record_snap("qb_kneel")
    row.update(rush_attempt=1, yards_gained=-1)
    record_player_role(row, "rusher", game.offense.passer)
    row["desc"] += f"{game.offense.passer} kneels to {game.format_yardline(game.yardline + 1)} for -1 yards."
    game.is_clock_running = True
    game.advance_ball(-1)


def simulate_spike(game: SimulatedGame) -> None:
    """Record a spike in `game`, which uses a down and stops the clock."""
    row = game.record_snap("qb_spike", "No Huddle")
    row.update(pass_attempt=1, incomplete_pass=1, no_huddle=1, air_yards=-1)
    record_player_role(row, "passer", game.offense.passer)
    row["desc"] += f"{game.offense.passer} spiked the ball to stop the clock."
    game.advance_ball(0)


def simulate_penalty(game: SimulatedGame) -> None:
    """Simulate an accepted penalty in `game`: the down is replayed, at most half the distance to the goal away."""
    penalty_name, yards, gives_first_down, nullified_play = game.rng.choices(PENALTIES, weights=(34, 26, 18, 22))[0]
    team = game.offense if yards < 0 else game.defense
    penalized_player = game.rng.choice(team.roster.list_players("T", "G") if yards < 0 else team.secondary)
    yards = max(-((100 - game.yardline) // 2), min(yards, game.yardline // 2))
    row = game.record_snap("no_play")
    row.update(penalty=1, penalty_yards=abs(yards), penalty_team=team.code, penalty_type=penalty_name)
    if nullified_play:
        row[nullified_play] = 1
    row["desc"] += (
        f"PENALTY on {team.code}-{penalized_player}, {penalty_name}, {abs(yards)} yards, "
        f"enforced at {game.format_yardline(game.yardline)} - No Play."
    )
    game.yardline -= yards
    game.ydstogo -= yards
    if gives_first_down or game.ydstogo <= 0:
        game.set_first_down(game.yardline)


def _get_home_advantage(game: SimulatedGame) -> float:
    return HOME_ADVANTAGE if game.offense is game.home else -HOME_ADVANTAGE


def _record_formation(game: SimulatedGame, play_type: str, shotgun_rate: float, is_hurried: bool) -> Row:
    shotgun, no_huddle = game.rng.random() < shotgun_rate, game.rng.random() < (0.5 if is_hurried else 0.08)
    row = game.record_snap(play_type, ", ".join(["No Huddle"] * no_huddle + ["Shotgun"] * shotgun))
    row["shotgun"], row["no_huddle"] = int(shotgun), int(no_huddle)
    return row


def _simulate_sack(game: SimulatedGame, row: Row) -> None:
    rusher = game.rng.choice(game.defense.rushers)
    row["sack"] = row["qb_hit"] = 1
    record_player_role(row, "sack", rusher)
    record_player_role(row, "qb_hit_1", rusher)
    row["desc"] += f"{game.offense.passer} sacked"
    _finish_carry(game, row, game.offense.passer, -game.rng.randint(2, 11), "rush_touchdown", rusher)


def _simulate_throw(game: SimulatedGame, row: Row, skill_sum: float) -> None:
    rng, passer = game.rng, game.offense.passer
    is_hit = rng.random() < 0.09
    if is_hit:
        row["qb_hit"] = 1
        record_player_role(row, "qb_hit_1", rng.choice(game.defense.rushers))
    target = rng.choices(game.offense.targets, cum_weights=TARGET_SHARES)[0]
    mean_depth = MEAN_AIR_YARDS[target.position] + (0.3 * (min(game.ydstogo, 15) - 4) if game.down > 2 else 0)
    depth = round(rng.gammavariate(2, mean_depth / 2)) - 3
    air_yards = max(game.yardline - 99, min(depth, game.yardline, 55))
    location = rng.choice(("left", "left", "middle", "right", "right"))
    row["air_yards"], row["pass_location"] = air_yards, location
    location_label = f"{'deep' if air_yards > 15 else 'short'} {location}"
    if rng.random() < 0.04:
        _record_incompletion(game, row, f"{passer} pass incomplete {location_label}.")
        return
    record_player_role(row, "receiver", target)
    skill_sum += target.skills["receiver"]
    row["cp"] = compute_completion_probability(air_yards, game.yardline, is_hit)
    if rng.random() < row["cp"] + COMPLETION_PER_EPA * skill_sum:
        after_catch = round(rng.expovariate(1 / (7.5 if air_yards < 2 else 4.0)) + CATCH_YARDS_PER_EPA * skill_sum)
        row["complete_pass"] = 1
        row["desc"] += f"{passer} pass {location_label} to {target}"
        _finish_carry(game, row, target, air_yards + after_catch, "pass_touchdown", rng.choice(game.defense.secondary))
        row["yards_after_catch"] = row["yards_gained"] - air_yards
    elif rng.random() < 0.05 + 0.002 * air_yards:
        row["desc"] += f"{passer} pass {location_label} intended for {target}"
        _simulate_interception(game, row, game.yardline - air_yards)
    else:
        if rng.random() < 0.3:
            record_player_role(row, "pass_defense_1", rng.choice(game.defense.secondary))
        _record_incompletion(game, row, f"{passer} pass incomplete {location_label} to {target}.")


def _record_incompletion(game: SimulatedGame, row: Row, desc: str) -> None:
    row["incomplete_pass"] = 1
    row["desc"] += desc
    game.advance_ball(0)


def _simulate_interception(game: SimulatedGame, row: Row, yardline: int) -> None:
    defender = game.rng.choice(game.defense.secondary)
    row["interception"] = 1
    record_player_role(row, "interception", defender)
    record_player_role(row, "pass_defense_1", defender)
    row["desc"] += f" INTERCEPTED by {defender} at {game.format_yardline(yardline)}."
    if yardline == 0:
        row["desc"] += " Touchback."
        row["touchback"] = 1
        game.swap_possession(TOUCHBACK_YARDLINE)
    else:
        game.record_return(row, defender, yardline, round(game.rng.expovariate(1 / 15)))


def _finish_carry(
    game: SimulatedGame, row: Row, carrier: Player, yards: int, touchdown_column: str, tackler: Player | None = None
) -> None:
    """End `carrier`'s gain of `yards` with a score, a fumble or a tackle."""
    rng = game.rng
    yards = row["yards_gained"] = max(game.yardline - 100, min(yards, game.yardline))
    end_yardline = game.yardline - yards
    if end_yardline == 0:
        row[touchdown_column] = 1
        row["desc"] += f" for {yards} yards"
        game.score_touchdown(row, game.offense, carrier)
        return
    if end_yardline == 100:
        row["desc"] += f" in End Zone for {yards} yards"
        game.score_safety(row)
        return
    tackler = tackler or rng.choice(game.defense.tacklers)
    record_player_role(row, "solo_tackle_1", tackler)
    row["desc"] += (
        f" {'at' if 'sack' in row else 'to'} {game.format_yardline(end_yardline)} for {yards} yards ({tackler})."
    )
    if rng.random() < (0.12 if "sack" in row else 0.012):
        row["fumble"] = 1
        if rng.random() < 0.5:
            row["fumble_lost"] = 1
            row["desc"] += (
                f" FUMBLES, RECOVERED by {game.defense.code}-{tackler} at {game.format_yardline(end_yardline)}."
            )
            game.record_return(row, tackler, end_yardline, round(rng.expovariate(1 / 6)))
            return
        row["desc"] += " FUMBLES, and recovers."
    game.is_clock_running = True
    game.advance_ball(yards)
