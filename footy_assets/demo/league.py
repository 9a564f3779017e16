"""A seeded league of fictional teams, with the true skills that produced its games."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

import pandas as pd

from footy_assets.demo.game_state import Row
from footy_assets.demo.play_by_play import build_play_by_play
from footy_assets.demo.players import POSITIONS, Player, PlayerPool
from footy_assets.demo.season import SeasonSimulator, SimulationRecords
from footy_assets.demo.teams import TEAMS, Team

SEASONS = (2022, 2023, 2024, 2025)
PUNTER_SKILLS = ("leg", "spread")


@dataclass(frozen=True)
class League:
    """A simulated league. The first five frames have nflverse's columns; the last three hold the true parameters."""

    seed: int
    seasons: list[int]
    teams: pd.DataFrame
    # `position` is the depth chart's (CB, FS, SS, ILB, OLB, ...). `nfl_id` is an integer here, and text in the file.
    players: pd.DataFrame
    # A row for each season and `gsis_id`, with `nfl_id`, under the team that he ended the season with. Only a
    # quarterback or a receiver is ever traded. `depth` is his rank at `depth_chart_position`, from 1.
    rosters: pd.DataFrame
    games: pd.DataFrame
    plays: pd.DataFrame
    # season, role, id, skill: EPA per play, higher is better. Roles and ids are those of `player_ratings`.
    skills: pd.DataFrame
    # season, player_id, nfl_id, team, leg (yards in the air on a full swing), spread (1 is the league's SD).
    punters: pd.DataFrame
    # game_id, play_id, net_yards, and the fields of `punt_flight.PuntFlight`.
    punts: pd.DataFrame

    @property
    def tracked_season(self) -> int:
        """The season that tracking files cover: the last completed one, or the last one if none is complete."""
        finals = self.games.season[self.games.game_type == "SB"]
        return int(finals.max()) if len(finals) else self.seasons[-1]


def simulate_league(
    seed: int = 0,
    seasons: Sequence[int] = SEASONS,
    teams: int = len(TEAMS),
    weeks: int = 14,
    weeks_played: int | None = None,
) -> League:
    """Return a league of `teams` teams that plays `weeks` regular-season weeks and playoffs in each of `seasons`.

    The last season stops after `weeks_played` weeks: by default two thirds of `weeks`, or all of them if it is the only
    season. The result is a deterministic function of the arguments, `seed` included.
    """
    if teams % 2 or not 2 <= teams <= len(TEAMS):
        raise ValueError(f"A league needs an even `teams` from 2 to {len(TEAMS)}, not {teams}.")
    years = sorted(set(seasons))
    if weeks_played is None:
        weeks_played = weeks if len(years) == 1 else max(1, 2 * weeks // 3)
    if not years or min(weeks, weeks_played) < 1:
        raise ValueError(f"A league needs at least one season and one week, not {seasons=}, {weeks=}, {weeks_played=}.")

    player_pool, records = PlayerPool(TEAMS[:teams], years[0], Random(seed)), SimulationRecords()
    roster_rows: list[Row] = []
    skill_rows: list[Row] = []
    for year in years:
        if year != years[0]:
            player_pool.start_season(year)
        SeasonSimulator(year, player_pool, records, seed).simulate_games(
            weeks, weeks_played if year == years[-1] else weeks
        )
        roster_rows += _iter_roster_rows(player_pool, year)
        skill_rows += _iter_skill_rows(player_pool, year)

    games, rosters, skills = pd.DataFrame(records.games), pd.DataFrame(roster_rows), pd.DataFrame(skill_rows)
    is_punter = skills.role.isin(PUNTER_SKILLS)
    return League(
        seed=seed,
        seasons=years,
        teams=pd.DataFrame(_build_team_row(team) for team in TEAMS[:teams]),
        players=_build_players_table(rosters),
        rosters=rosters,
        games=games,
        plays=build_play_by_play(records.plays, games),
        skills=skills[~is_punter].reset_index(drop=True),
        punters=_build_punters_table(skills[is_punter], rosters),
        punts=pd.DataFrame(records.punts),
    )


def _build_team_row(team: Team) -> Row:
    return {
        "team_abbr": team.team_abbr,
        "team_name": f"{team.town} {team.team_nick}",
        "team_nick": team.team_nick,
        "team_conf": "SIM",
        "team_division": "SIM",
        "team_color": team.team_color,
        "team_color2": team.team_color2,
    }


def _iter_roster_rows(player_pool: PlayerPool, season: int) -> Iterator[Row]:
    for roster in player_pool.rosters:
        for players in roster.depth.values():
            for depth, player in enumerate(players, start=1):
                yield {
                    "season": season,
                    "team": roster.team.team_abbr,
                    "depth": depth,
                    **_build_player_row(player, season),
                }


def _build_player_row(player: Player, season: int) -> Row:
    return {
        "gsis_id": player.gsis_id,
        "nfl_id": player.nfl_id,
        "full_name": player.full_name,
        "first_name": player.first_name,
        "last_name": player.last_name,
        "position": POSITIONS[player.position].group,
        "depth_chart_position": player.position,
        "jersey_number": player.jersey,
        "status": "ACT",
        "birth_date": player.birth_date,
        "height": player.height,
        "weight": player.weight,
        "college": "Simulated State",
        "years_exp": season - player.rookie_year,
        "entry_year": player.rookie_year,
        "rookie_year": player.rookie_year,
        "draft_number": player.draft_number,
    }


def _iter_skill_rows(player_pool: PlayerPool, season: int) -> Iterator[Row]:
    for roster in player_pool.rosters:
        skills_by_id = {player.gsis_id: player.skills for player in roster.list_players(*POSITIONS)}
        for entity_id, skills in {roster.team.team_abbr: roster.skills, **skills_by_id}.items():
            for role, skill in skills.items():
                yield {"season": season, "role": role, "id": entity_id, "skill": skill}


def _build_players_table(rosters: pd.DataFrame) -> pd.DataFrame:
    column_names = {
        "full_name": "display_name",
        "position": "position_group",
        "depth_chart_position": "position",
        "college": "college_name",
        "rookie_year": "rookie_season",
        "season": "last_season",
        "team": "latest_team",
        "years_exp": "years_of_experience",
        "draft_number": "draft_pick",
    }
    latest_rows = rosters.drop_duplicates("gsis_id", keep="last").sort_values("gsis_id", ignore_index=True)
    return latest_rows.drop(columns=["depth", "entry_year"]).rename(columns=column_names)


def _build_punters_table(skills: pd.DataFrame, rosters: pd.DataFrame) -> pd.DataFrame:
    punter_skills = skills.pivot(index=["season", "id"], columns="role", values="skill").rename_axis(columns=None)
    punters = rosters[["season", "gsis_id", "nfl_id", "team"]].join(
        punter_skills, on=["season", "gsis_id"], how="inner"
    )
    return punters.rename(columns={"gsis_id": "player_id"}).reset_index(drop=True)
