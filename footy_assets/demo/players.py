"""Fictional players, their true skills, and roster changes between seasons.

Passing, receiving, rushing and defense skills are in EPA per play, and higher is better in every role.
"""

import math
from dataclasses import dataclass
from itertools import product
from random import Random
from typing import NamedTuple

from footy_assets.demo.teams import Team


class PositionProfile(NamedTuple):
    group: str  # `position` in nflverse's rosters
    jerseys: tuple[int, ...]  # one for each depth chart entry
    height: int  # inches
    weight: int  # pounds
    roles: tuple[str, ...] = ()


class SkillDistribution(NamedTuple):
    mean: float
    sd: float
    autocorrelation: float  # correlation from one season to the next


POSITIONS = {
    "QB": PositionProfile("QB", (12, 7, 16), 75, 222, ("passer",)),
    "RB": PositionProfile("RB", (28, 22, 34), 70, 213, ("rusher", "receiver")),
    "WR": PositionProfile("WR", (11, 18, 13, 81, 83), 72, 198, ("receiver",)),
    "TE": PositionProfile("TE", (87, 85, 89), 77, 250, ("receiver",)),
    "T": PositionProfile("OL", (72, 77), 78, 315),
    "G": PositionProfile("OL", (64, 68), 76, 314),
    "C": PositionProfile("OL", (60,), 75, 303),
    "DE": PositionProfile("DL", (91, 95), 76, 270),
    "DT": PositionProfile("DL", (97, 99), 75, 305),
    "OLB": PositionProfile("LB", (52, 55, 58), 74, 240),
    "ILB": PositionProfile("LB", (50, 54, 57), 73, 235),
    "CB": PositionProfile("DB", (21, 24, 26, 29, 37), 71, 192),
    "FS": PositionProfile("DB", (31, 39), 72, 203),
    "SS": PositionProfile("DB", (33, 42), 72, 208),
    "K": PositionProfile("K", (3,), 72, 198),
    "P": PositionProfile("P", (6,), 74, 214, ("leg", "spread")),
    "LS": PositionProfile("LS", (46,), 74, 241),
}
SKILL_DISTRIBUTIONS = {
    "passer": SkillDistribution(0, 0.11, 0.85),
    "receiver": SkillDistribution(0, 0.10, 0.8),
    "rusher": SkillDistribution(0, 0.07, 0.8),
    "pass_defense": SkillDistribution(0, 0.06, 0.6),
    "rush_defense": SkillDistribution(0, 0.05, 0.6),
    "leg": SkillDistribution(47, 1.5, 0.95),  # yards past the line of scrimmage, through the air, on a full swing
    "spread": SkillDistribution(1, 0.1, 0.95),  # a multiple of the league's standard deviation around the aim
}
DEFENSE_ROLES = ("pass_defense", "rush_defense")
# The fixed `leg` of the first two teams' punters, who never retire.
PLANTED_LEGS = (53.0, 41.0)
# EPA per dropback by which a new quarterback is expected to trail the league.
ROOKIE_PASSER_DEFICIT = 0.06
RETIREMENT_RATE = 0.13

FIRST_NAMES = (
    "Alder Basil Cedar Dune Ember Flint Gale Heath Indigo Juniper Kestrel Linden Moss North Onyx Pike Quill Rowan "
    "Slate Thorn Umber Vale Wren Yarrow Zephyr"
)
SURNAME_PREFIXES = (
    "Acorn Bramble Button Cobble Crumpet Dapple Fiddle Gravel Hobble Kettle Lantern Marble Muffin Nettle Noodle "
    "Pebble Pickle Puddle Quibble Rumble Saddle Thimble Tinker Turnip Waffle Whistle"
)
SURNAME_SUFFIXES = (
    "bank barrow bloom brook bury croft dale fern foot gate hatch loft mere moor shaw spoon thorpe vane wick"
)


@dataclass(slots=True, eq=False)
class Player:
    gsis_id: str
    nfl_id: int
    first_name: str
    last_name: str
    position: str
    height: int
    weight: int
    birth_date: str
    rookie_year: int
    draft_number: int | None
    skills: dict[str, float]
    jersey: int
    is_planted: bool = False

    @property
    def name(self) -> str:
        """The abbreviated name that play-by-play uses, such as `A.Acornbank`."""
        return f"{self.first_name[0]}.{self.last_name}"

    @property
    def full_name(self) -> str:
        return f"{self.first_name} {self.last_name}"

    def __str__(self) -> str:
        return f"{self.jersey}-{self.name}"


@dataclass(eq=False)
class Roster:
    """A team's coach, depth chart by position, and defensive skills."""

    team: Team
    coach: str
    depth: dict[str, list[Player]]
    skills: dict[str, float]

    def list_players(self, *positions: str) -> list[Player]:
        """Return the players at `positions`, each position in depth chart order."""
        return [player for position in positions for player in self.depth[position]]


class PlayerPool:
    """Every player created so far, and the current roster of each team."""

    def __init__(self, teams: tuple[Team, ...], season: int, rng: Random) -> None:
        self.rng = rng
        self.players: list[Player] = []
        surnames = [prefix + suffix for prefix, suffix in product(SURNAME_PREFIXES.split(), SURNAME_SUFFIXES.split())]
        self._unused_names = list(product(FIRST_NAMES.split(), surnames))
        rng.shuffle(self._unused_names)
        self.rosters = [self._create_roster(team, season) for team in teams]
        for roster, leg in zip(self.rosters, PLANTED_LEGS, strict=False):
            punter = roster.depth["P"][0]
            punter.skills, punter.is_planted = {"leg": leg, "spread": 1.0}, True

    def start_season(self, season: int) -> None:
        """Advance to `season`: replace retired players with rookies, update skills and reorder the passers."""
        for roster in self.rosters:
            self._update_skills(roster.skills)
            for position, players in roster.depth.items():
                for index, player in enumerate(players):
                    if player.is_planted:
                        continue
                    if self.rng.random() < RETIREMENT_RATE:
                        players[index] = self._create_player(position, player.jersey, season, is_rookie=True)
                    else:
                        self._update_skills(player.skills)
            self._sort_passers(roster.depth["QB"])

    def simulate_trade(self) -> None:
        """Swap the starting quarterbacks and the second wide receivers of two random teams."""
        first, second = self.rng.sample(self.rosters, 2)
        for position, index in (("QB", 0), ("WR", 1)):
            first_player, second_player = first.depth[position][index], second.depth[position][index]
            first.depth[position][index], second.depth[position][index] = second_player, first_player
            first_player.jersey, second_player.jersey = second_player.jersey, first_player.jersey

    def _create_roster(self, team: Team, season: int) -> Roster:
        depth = {
            name: [self._create_player(name, jersey, season - self.rng.randrange(9)) for jersey in position.jerseys]
            for name, position in POSITIONS.items()
        }
        self._sort_passers(depth["QB"])
        return Roster(team, " ".join(self._unused_names.pop()), depth, self._draw_skills(DEFENSE_ROLES))

    def _create_player(self, position: str, jersey: int, rookie_year: int, is_rookie: bool = False) -> Player:
        rng, profile, nfl_id = self.rng, POSITIONS[position], 900_001 + len(self.players)
        skills = self._draw_skills(profile.roles)
        if is_rookie and position == "QB":
            skills["passer"] -= ROOKIE_PASSER_DEFICIT
        first_name, last_name = self._unused_names.pop()
        player = Player(
            gsis_id=f"00-{nfl_id:07d}",
            nfl_id=nfl_id,
            first_name=first_name,
            last_name=last_name,
            position=position,
            height=round(rng.gauss(profile.height, 1.5)),
            weight=round(rng.gauss(profile.weight, 8)),
            birth_date=f"{rookie_year - 22}-{rng.randint(1, 12):02d}-{rng.randint(1, 28):02d}",
            rookie_year=rookie_year,
            draft_number=rng.randint(1, 256) if rng.random() < 0.75 else None,
            skills=skills,
            jersey=jersey,
        )
        self.players.append(player)
        return player

    def _sort_passers(self, passers: list[Player]) -> None:
        # The order uses a noisy observation of skill, so some backups are better than their starters.
        passers.sort(key=lambda passer: -self.rng.gauss(passer.skills["passer"], 2 * SKILL_DISTRIBUTIONS["passer"].sd))

    def _draw_skills(self, roles: tuple[str, ...]) -> dict[str, float]:
        return {role: self.rng.gauss(SKILL_DISTRIBUTIONS[role].mean, SKILL_DISTRIBUTIONS[role].sd) for role in roles}

    def _update_skills(self, skills: dict[str, float]) -> None:
        """Apply one AR(1) step to each of `skills`, which preserves its stationary distribution."""
        for role, skill in skills.items():
            mean, sd, autocorrelation = SKILL_DISTRIBUTIONS[role]
            skills[role] = self.rng.gauss(
                mean + autocorrelation * (skill - mean), sd * math.sqrt(1 - autocorrelation**2)
            )
