"""The mutable state of one simulated game, and the rules that update it."""

from random import Random
from typing import Any, Literal

from footy_assets.demo.players import Player, Roster
from footy_assets.demo.punt_formation import FORMATION, RETURNER

Row = dict[str, Any]

QUARTER_SECONDS = 900
TOUCHBACK_YARDLINE = 80


class TeamState:
    """One team's score, timeouts and personnel during a game."""

    def __init__(self, roster: Roster, passer: Player, venue: Literal["home", "away"]) -> None:
        self.roster = roster
        self.code = roster.team.team_abbr
        self.passer = passer
        self.venue = venue
        self.score = 0
        self.timeouts = 3
        self.timeouts_called = 0
        self.targets = roster.list_players("WR", "TE", "RB")
        self.rushers = roster.list_players("DE", "DT", "OLB")
        self.tacklers = roster.list_players("ILB", "OLB", "SS", "DT", "DE")
        self.secondary = roster.list_players("CB", "FS", "SS")
        self.kicker, self.punter, self.snapper = roster.list_players("K", "P", "LS")
        self.returner = self.get_punt_unit_player(RETURNER)

    def get_punt_unit_player(self, slot: int) -> Player:
        """Return the player at index `slot` of `FORMATION`."""
        return self.roster.depth[FORMATION[slot].position][FORMATION[slot].depth - 1]


class SimulatedGame:
    """A game in progress. `clock` is the seconds left in the quarter, and `yardline` is nflverse's `yardline_100`."""

    def __init__(self, game_id: str, home: TeamState, away: TeamState, rng: Random) -> None:
        self.game_id = game_id
        self.home, self.away = home, away
        self.offense, self.defense = home, away
        self.rng = rng
        self.rows: list[Row] = []
        self.punts: list[Row] = []
        self.quarter, self.clock = 1, QUARTER_SECONDS
        self.is_clock_running = False
        self.drive = 0
        self.down, self.ydstogo, self.yardline = 1, 10, 75
        # While a kickoff or free kick is due, the offense is the team that will kick it.
        self.next_phase: Literal["snap", "kickoff", "free_kick", "try"] = "kickoff"
        self._play_id = 1

    @property
    def lead(self) -> int:
        return self.offense.score - self.defense.score

    @property
    def half_seconds(self) -> int:
        return self.clock + QUARTER_SECONDS * (self.quarter in (1, 3))

    @property
    def clock_label(self) -> str:
        """The clock in the format of play descriptions, such as `(2:05)`."""
        return f"({self.clock // 60 or ''}:{self.clock % 60:02d})"

    def format_yardline(self, yardline: int) -> str:
        """Return `yardline` (yards from the opponent's goal line) in the format of play descriptions: `ANV 35`."""
        if yardline == 50:
            return "50"
        return f"{self.defense.code} {yardline}" if yardline < 50 else f"{self.offense.code} {100 - yardline}"

    def record_marker(self, desc: str, play_type: str | None = None) -> Row:
        """Append and return a row with description `desc` and no `posteam`, such as a timeout or the end of a half."""
        row = {
            "game_id": self.game_id,
            "play_id": self._play_id,
            "qtr": self.quarter,
            "half_seconds_remaining": self.half_seconds,
            "drive": self.drive or None,
            "ydstogo": 0,
            "play_type": play_type,
            "desc": desc,
        }
        self._play_id += 23
        self.rows.append(row)
        return row

    def record_play(self, play_type: str | None, desc: str = "") -> Row:
        """Append and return a row of `play_type` with the current offense, score and timeouts."""
        offense, defense = self.offense, self.defense
        row = self.record_marker(desc, play_type)
        row["posteam"], row["defteam"], row["posteam_type"] = offense.code, defense.code, offense.venue
        row["posteam_score"] = row["posteam_score_post"] = offense.score
        row["defteam_score"] = row["defteam_score_post"] = defense.score
        row["posteam_timeouts_remaining"], row["defteam_timeouts_remaining"] = offense.timeouts, defense.timeouts
        return row

    def record_snap(self, play_type: str, formation: str = "") -> Row:
        """Append and return a scrimmage play of `play_type`, whose description starts with `formation`."""
        row = self.record_play(play_type, f"{self.clock_label} ({formation}) " if formation else f"{self.clock_label} ")
        row["down"], row["ydstogo"], row["yardline_100"] = self.down, self.ydstogo, self.yardline
        return row

    def advance_clock(self, seconds: int) -> None:
        """Subtract `seconds` from the game clock, stopping at zero."""
        self.clock = max(0, self.clock - seconds)

    def set_first_down(self, yardline: int) -> None:
        """Give the offense a first down at `yardline`."""
        self.down, self.ydstogo, self.yardline = 1, min(10, yardline), yardline
        self.next_phase = "snap"

    def swap_possession(self, yardline: int) -> None:
        """Give the defense a first down at `yardline`, in yards from the goal line that it attacks."""
        self.offense, self.defense = self.defense, self.offense
        self.drive += 1
        self.is_clock_running = False
        self.set_first_down(yardline)

    def advance_ball(self, yards: int) -> None:
        """Update the down, distance and possession after a gain of `yards` that does not score."""
        self.yardline -= yards
        if yards >= self.ydstogo:
            self.set_first_down(self.yardline)
        elif self.down == 4:
            self.swap_possession(100 - self.yardline)
        else:
            self.down, self.ydstogo = self.down + 1, self.ydstogo - yards

    def add_points(self, row: Row, team: TeamState, points: int) -> None:
        """Add `points` to `team`'s score, and mark `row` as a scoring play."""
        team.score += points
        row["posteam_score_post" if team.code == row["posteam"] else "defteam_score_post"] = team.score
        row["sp"] = 1
        self.is_clock_running = False

    def score_touchdown(self, row: Row, team: TeamState, scorer: Player) -> None:
        """Record on `row` a touchdown by `scorer` of `team`. The next phase is that team's try."""
        self.add_points(row, team, 6)
        row.update(touchdown=1, td_team=team.code, td_player_id=scorer.gsis_id)
        row["desc"] += ", TOUCHDOWN."
        if team is self.defense:
            self.offense, self.defense = self.defense, self.offense
        self.next_phase = "try"

    def score_safety(self, row: Row) -> None:
        """Record on `row` a safety against the offense. The next phase is its free kick."""
        self.add_points(row, self.defense, 2)
        row["safety"] = 1
        row["desc"] += ", SAFETY."
        self.next_phase = "free_kick"

    def record_return(self, row: Row, player: Player, yardline: int, yards: int) -> int:
        """Record on `row` a return of `yards` by the defense's `player`, from the offense's `yardline`.

        Returns the yards after clipping to the field of play.
        """
        yards = max(min(yards, 100 - yardline), 1 - yardline)
        if yardline + yards == 100:
            row["desc"] += f" {player} for {yards} yards"
            self.score_touchdown(row, self.defense, player)
        else:
            row["desc"] += f" {player} to {self.format_yardline(yardline + yards)} for {yards} yards."
            self.swap_possession(100 - yardline - yards)
        return yards


def record_player_role(row: Row, role: str, player: Player) -> None:
    """Set `row`'s `{role}_player_id` and `{role}_player_name` to `player`."""
    row[f"{role}_player_id"], row[f"{role}_player_name"] = player.gsis_id, player.name
