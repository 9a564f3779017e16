"""Season simulation: the schedule, injuries, a trade and the playoffs."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import date, timedelta
from random import Random

from footy_assets.demo.game import simulate_game
from footy_assets.demo.game_state import Row, SimulatedGame, TeamState
from footy_assets.demo.players import Player, PlayerPool, Roster

PLAYOFF_ROUNDS = {8: "DIV", 4: "CON", 2: "SB"}  # keyed by the number of remaining teams
INJURY_RATE = 0.04  # probability per week for a starting quarterback


@dataclass
class SimulationRecords:
    """Rows accumulated over all simulated seasons."""

    games: list[Row] = field(default_factory=list)
    plays: list[Row] = field(default_factory=list)
    punts: list[Row] = field(default_factory=list)


class SeasonSimulator:
    """Simulates season `year` with the rosters of `player_pool`, and appends its rows to `records`."""

    def __init__(self, year: int, player_pool: PlayerPool, records: SimulationRecords, seed: int) -> None:
        self.year, self.player_pool, self.records, self.seed = year, player_pool, records, seed
        self.rng = Random(f"{seed} {year}")
        self.wins: Counter[Roster] = Counter()
        self.injured_until: dict[Roster, int] = {}

    def simulate_games(self, week_count: int, weeks_played: int) -> None:
        """Schedule `week_count` weeks of a round robin and simulate the first `weeks_played`.

        The playoffs follow if every scheduled week was played.
        """
        rotation = self.rng.sample(self.player_pool.rosters, len(self.player_pool.rosters))
        for week in range(1, week_count + 1):
            if week == week_count // 2 + 1 and week <= weeks_played:
                self.player_pool.simulate_trade()
            for game_index in range(len(rotation) // 2):
                home, away = self.rng.sample((rotation[game_index], rotation[-1 - game_index]), 2)
                game = self._add_scheduled_game("REG", week, game_index, home, away)
                if week <= weeks_played:
                    self._simulate_game(game, home, away)
            rotation.insert(1, rotation.pop())
        if weeks_played >= week_count:
            self._simulate_playoffs(week_count + 1)

    def _simulate_playoffs(self, week: int) -> None:
        standings = sorted(self.player_pool.rosters, key=lambda roster: -self.wins[roster])
        remaining_teams = standings[: max(size for size in PLAYOFF_ROUNDS if size <= max(2, len(standings) // 2))]
        while len(remaining_teams) > 1:
            losers = []
            for game_index in range(len(remaining_teams) // 2):
                home, away = remaining_teams[game_index], remaining_teams[-1 - game_index]
                game = self._add_scheduled_game(PLAYOFF_ROUNDS[len(remaining_teams)], week, game_index, home, away)
                self._simulate_game(game, home, away)
                losers.append(away if game["result"] > 0 else home)
            remaining_teams, week = [roster for roster in remaining_teams if roster not in losers], week + 1

    def _add_scheduled_game(self, game_type: str, week: int, game_index: int, home: Roster, away: Roster) -> Row:
        earliest_date = date(self.year, 9, 7)
        sunday = earliest_date + timedelta(days=6 - earliest_date.weekday(), weeks=week - 1)
        is_outdoors = home.team.roof == "outdoors"
        game = {
            "game_id": f"{self.year}_{week:02d}_{away.team.team_abbr}_{home.team.team_abbr}",
            "season": self.year,
            "game_type": game_type,
            "week": week,
            "gameday": sunday.isoformat(),
            "weekday": "Sunday",
            "gametime": "13:00",
            "away_team": away.team.team_abbr,
            "home_team": home.team.team_abbr,
            "location": "Neutral" if game_type == "SB" else "Home",
            "old_game_id": int(f"{sunday:%Y%m%d}{game_index:02d}"),
            "spread_line": round(2 * (2 + _estimate_points_above_average(home) - _estimate_points_above_average(away)))
            / 2,
            "total_line": 44.5,
            "roof": home.team.roof,
            "surface": "grass" if is_outdoors else "fieldturf",
            "temp": float(round(self.rng.gauss(76 - 2 * week, 8))) if is_outdoors else None,
            "wind": float(self.rng.randint(0, 16)) if is_outdoors else None,
            "away_coach": away.coach,
            "home_coach": home.coach,
            "stadium": f"{home.team.town} Field",
        }
        self.records.games.append(game)
        return game

    def _simulate_game(self, game: Row, home: Roster, away: Roster) -> None:
        team_states = (
            TeamState(home, self._select_starting_passer(home, game), "home"),
            TeamState(away, self._select_starting_passer(away, game), "away"),
        )
        for team_state in team_states:
            game[f"{team_state.venue}_qb_id"], game[f"{team_state.venue}_qb_name"] = (
                team_state.passer.gsis_id,
                team_state.passer.full_name,
            )
        state = SimulatedGame(game["game_id"], *team_states, Random(f"{self.seed} {game['game_id']}"))
        simulate_game(state, is_playoff=game["game_type"] != "REG")
        home_score, away_score = float(state.home.score), float(state.away.score)
        game.update(home_score=home_score, away_score=away_score, overtime=float(state.quarter > 4))
        game.update(result=home_score - away_score, total=home_score + away_score)
        self.wins[home] += home_score > away_score
        self.wins[away] += away_score > home_score
        self.records.plays += state.rows
        self.records.punts += state.punts

    def _select_starting_passer(self, roster: Roster, game: Row) -> Player:
        if self.rng.random() < INJURY_RATE:
            self.injured_until[roster] = game["week"] + self.rng.randint(1, 5)
        return roster.depth["QB"][game["week"] < self.injured_until.get(roster, 0)]


def _estimate_points_above_average(roster: Roster) -> float:
    """Return `roster`'s rating for the point spread: each skill times its plays per game."""
    passing = roster.depth["QB"][0].skills["passer"] + roster.skills["pass_defense"]
    return 36 * passing + 25 * roster.skills["rush_defense"]
