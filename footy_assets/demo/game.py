"""Game simulation: periods, clock management and play calling."""

from footy_assets.demo import kicks, scrimmage
from footy_assets.demo.game_state import QUARTER_SECONDS, SimulatedGame, TeamState
from footy_assets.demo.play_values import FIELD_GOAL_RANGE

REGULAR_OVERTIME_SECONDS = 600
PLAY_CLOCK_SECONDS = 40
PENALTY_RATE = 0.065


def simulate_game(game: SimulatedGame, is_playoff: bool) -> None:
    """Simulate `game` to its end, appending each play to `game.rows`.

    Overtime ends on a touchdown, or on any lead once both teams have had a possession. It can end in a tie unless
    `is_playoff`.
    """
    game.record_marker("GAME")
    kicking_team, receiving_team = game.rng.sample((game.home, game.away), 2)
    _start_half(game, kicking_team, receiving_team, timeouts=3)
    last_regulation_drive = 0
    while True:
        while (game.clock > 0 or game.next_phase == "try") and not _is_overtime_decided(game, last_regulation_drive):
            _simulate_next_play(game)
        if game.quarter >= 4 and (game.lead != 0 or (game.quarter > 4 and not is_playoff)):
            break
        if game.quarter in (2, 4):
            game.record_marker(f"END QUARTER {game.quarter}")
        else:
            game.record_play(None, f"END QUARTER {game.quarter}")
        game.quarter, game.clock, game.is_clock_running = game.quarter + 1, QUARTER_SECONDS, False
        if game.quarter == 3:
            _start_half(game, receiving_team, kicking_team, timeouts=3)
        elif game.quarter == 5:
            last_regulation_drive = game.drive
            game.clock = QUARTER_SECONDS if is_playoff else REGULAR_OVERTIME_SECONDS
            kicking_team, receiving_team = game.rng.sample((kicking_team, receiving_team), 2)
            _start_half(game, kicking_team, receiving_team, timeouts=3 if is_playoff else 2)
    game.record_play(None, "END GAME")["drive"] = None


def _start_half(game: SimulatedGame, kicking: TeamState, receiving: TeamState, timeouts: int) -> None:
    game.offense, game.defense, game.next_phase = kicking, receiving, "kickoff"
    for team in (kicking, receiving):
        team.timeouts, team.timeouts_called = timeouts, 0


def _is_overtime_decided(game: SimulatedGame, last_regulation_drive: int) -> bool:
    if game.quarter < 5 or game.lead == 0:
        return False
    possession_count = game.drive - last_regulation_drive
    return game.next_phase in ("try", "free_kick") or possession_count > 2 or (possession_count == 2 and game.lead > 0)


def _simulate_next_play(game: SimulatedGame) -> None:
    if game.next_phase == "try":
        kicks.simulate_try(game)
    elif game.next_phase != "snap":
        kicks.simulate_kickoff(game)
    else:
        is_hurried = _is_hurried(game)
        is_spike_due = game.is_clock_running and is_hurried and game.clock < 40 and game.offense.timeouts == 0
        if game.is_clock_running:
            _run_clock_between_plays(game, is_hurried)
        if game.clock > 0:
            _call_play(game, is_hurried, is_spike_due)


def _is_hurried(game: SimulatedGame) -> bool:
    if game.quarter == 4:
        return game.clock < 120 - 20 * game.lead and game.lead <= 0
    return game.quarter not in (1, 3) and game.clock < 120


def _run_clock_between_plays(game: SimulatedGame, is_hurried: bool) -> None:
    """Advance the game clock to the next snap, unless a team calls a timeout."""
    game.is_clock_running = False
    if is_hurried and game.clock < 70 and game.offense.timeouts:
        _call_timeout(game, game.offense)
    elif game.quarter == 4 and game.clock < 200 and 0 < game.lead <= 16 and game.defense.timeouts:
        _call_timeout(game, game.defense)
    elif game.rng.random() < 0.025 and (team := game.rng.choice((game.home, game.away))).timeouts > 1:
        _call_timeout(game, team)
    elif _can_kneel(game):
        game.advance_clock(PLAY_CLOCK_SECONDS)
    else:
        game.advance_clock(game.rng.randint(6, 15) if is_hurried else game.rng.randint(25, PLAY_CLOCK_SECONDS - 1))


def _call_timeout(game: SimulatedGame, team: TeamState) -> None:
    team.timeouts, team.timeouts_called = team.timeouts - 1, team.timeouts_called + 1
    minutes, seconds = divmod(game.clock, 60)
    game.record_marker(f"Timeout #{team.timeouts_called} by {team.code} at {minutes:02d}:{seconds:02d}.", "no_play")


def _can_kneel(game: SimulatedGame) -> bool:
    if game.down == 4 or game.yardline > 97:
        return False
    if game.quarter == 2:
        return game.clock < 20 and game.yardline > 65
    defense_timeouts = game.defense.timeouts if game.lead <= 16 else 0
    return game.quarter == 4 and game.lead > 0 and game.clock < PLAY_CLOCK_SECONDS * (4 - game.down - defense_timeouts)


def _call_play(game: SimulatedGame, is_hurried: bool, is_spike_due: bool) -> None:
    rng, seconds = game.rng, game.rng.randint(4, 8)
    dropback_rate = _get_dropback_rate(game, is_hurried)
    is_late = game.quarter > 4 or (game.quarter == 4 and game.clock < 240)
    can_kick = game.yardline <= FIELD_GOAL_RANGE and not (is_late and game.lead < -3)
    if game.quarter == 4 and abs(game.lead) > 21:
        game.offense.passer = game.offense.roster.depth["QB"][1]
    if _can_kneel(game):
        scrimmage.simulate_kneel(game)
        seconds = 2
    elif can_kick and game.half_seconds <= 10 and not (game.quarter == 4 and game.lead > 0):
        kicks.simulate_field_goal(game)
    elif is_spike_due and game.down < 3 and game.clock > 3:
        scrimmage.simulate_spike(game)
        seconds = 1
    elif rng.random() < PENALTY_RATE:
        scrimmage.simulate_penalty(game)
        seconds = 0
    elif game.down == 4 and not _should_go_for_it(game, is_late, can_kick):
        if game.yardline <= FIELD_GOAL_RANGE:
            kicks.simulate_field_goal(game)
        else:
            kicks.simulate_punt(game)
            seconds += 4
    elif rng.random() < dropback_rate:
        scrimmage.simulate_dropback(game, is_hurried)
    else:
        scrimmage.simulate_run(game, is_hurried)
    if game.rows[-1]["play_type"] in ("pass", "run", "no_play"):
        game.rows[-1]["xpass"] = dropback_rate
    game.advance_clock(seconds)


def _should_go_for_it(game: SimulatedGame, is_late: bool, can_kick: bool) -> bool:
    if is_late and game.lead < 0:
        return not can_kick
    return game.ydstogo <= (3 if game.yardline <= 45 else 1) and game.yardline <= 62 and game.rng.random() < 0.65


def _get_dropback_rate(game: SimulatedGame, is_hurried: bool) -> float:
    if is_hurried:
        return 0.88
    if game.down > 2:
        return 0.88 if game.ydstogo > 2 else 0.4
    return 0.3 if game.quarter == 4 and game.lead > 0 else 0.35 + 0.015 * min(game.ydstogo, 15) + 0.1 * (game.down - 1)
