// What This week and the game page share.
"use strict";

const hasTeam = (game, team) => game.home_team === team || game.away_team === team;
const listTeams = (games) => games.flatMap((game) => [game.home_team, game.away_team]);
const getWeekName = (season, week) => PAGE.weeks[season].find((item) => item.week === week)?.name ?? `Week ${week}`;
const buildPlayerLink = (row, season, measure) => buildLink("compare", { player: row.player_id, season, measure });

/** The result from the side of `team`, or of the leader if `team` is not in the game: "Lions lost 31–45". */
function describeResult(game, team) {
  const subject = hasTeam(game, team) ? team : game.leader;
  const scores = subject === game.home_team ? [game.home_score, game.away_score] : [game.away_score, game.home_score];
  const verbs = game.is_final ? ["lost", "tied", "won"] : ["trail", "are tied", "lead"];
  return `${getTeam(subject).name} ${verbs[Math.sign(scores[0] - scores[1]) + 1]} ${scores.join("–")}`;
}
