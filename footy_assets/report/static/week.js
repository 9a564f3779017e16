// This week: a card for each game, and the week's tables.
"use strict";

const tables = Object.fromEntries(["offenses", "passers", "plays"].map((id) => [id, new SortableTable(id)]));
const MIN_CARD_DROPBACKS = 5; // excludes trick plays and brief substitutions

startPage(async () => {
  const season = selectSeason();
  const data = await loadData(`week-${season}`);
  const team = selectTeam(listTeams(data.games));
  const defaultWeek = Math.max(...data.games.filter((game) => !team || hasTeam(game, team)).map((game) => game.week));
  const week = selectOption("week", PAGE.weeks[season].map(({ week, name }) => [week, name]), defaultWeek);
  const games = data.games.filter((game) => game.week === week);
  const gameIds = new Set(games.map((game) => game.game_id));
  const rows = Object.fromEntries(Object.keys(tables).map((id) => [id, data[id].filter((row) => gameIds.has(row.game_id))]));
  for (const passer of rows.passers) passer.href = buildPlayerLink(passer, season, "passer");

  const teamGames = games.filter((game) => hasTeam(game, team));
  const createCard = (game) => createGameCard(game, team, rows);
  getElement("title").textContent = `${getWeekName(season, week)}, ${season}`;
  getElement("team-game").replaceChildren(...teamGames.map(createCard));
  getElement("standouts").replaceChildren(...createStandouts(rows.offenses[0], rows.passers[0], rows.plays[0]));
  getElement("games").replaceChildren(...games.filter((game) => !teamGames.includes(game)).map(createCard));
  showMessage("no-team-game", team && !teamGames.length && `${getTeam(team).name}: no game with plays in this week.`);
  const missingIds = data.missing_games.filter((game) => game.week === week).map((game) => game.game_id);
  showMessage("missing-games", missingIds.length && `Played, but without plays in the data: ${missingIds.join(", ")}.`);
  const lacksSwings = rows.plays.every((play) => play.swing == null);
  showMessage("no-swings", lacksSwings && "Win probability is not built for this week, so plays are ranked by EPA. It needs a completed season: run footy backfill 2024.");
  for (const id in tables) tables[id].show(rows[id], { team });
});

const formatGain = (play) => (play.swing == null ? `${formatNumber(play.points, "+.1f")} EPA` : formatNumber(play.swing, "+.0%"));

function createStandouts(offense, passer, play) {
  return [
    offense && createTile("Best offense", getTeam(offense.team).name, `${formatNumber(offense.epa_per_play, "+.2f")} EPA per play against ${offense.opponent}`),
    passer && createTile("Most valuable passer", passer.name, `${formatNumber(passer.total_epa, "+.1f")} EPA on ${passer.plays} dropbacks`),
    play && createTile("Biggest swing", `${formatGain(play)} for ${getTeam(play.team).name}`, play.situation),
  ].filter(Boolean);
}

function createGameCard(game, selectedTeam, weekRows) {
  const [offenses, passers, plays] = ["offenses", "passers", "plays"].map((id) => weekRows[id].filter((row) => row.game_id === game.game_id));
  const { season } = game;
  const createNumberCells = (row, formats) =>
    Object.entries(formats).map(([name, format]) => createElement("td.number", formatNumber(row?.[name], format)));
  const createHeaderRow = (first, ...rest) =>
    createElement("tr", createElement("th", first), rest.map((label) => createElement("th.number", label)));
  const createTeamRow = (team, score) =>
    createElement(
      `tr.side.${team === game.leader && game.margin ? "won" : ""}`,
      createElement("td", createSwatch(team), createElement("a", { href: buildLink("scouting", { team, season }) }, getTeam(team).name)),
      createElement("td.number.score", score),
      createNumberCells(offenses.find((row) => row.team === team), { epa_per_play: "+.2f", success_rate: ".0%" }),
    );
  const createPasserRow = (passer) =>
    createElement(
      "tr",
      createElement("td", createSwatch(passer.team), createElement("a", { href: passer.href }, passer.name)),
      createNumberCells(passer, { plays: ".0f", epa_per_play: "+.2f", success_rate: ".0%" }),
    );
  const createPlayItem = (play) =>
    createElement("li", createElement("b", `${play.team} ${formatGain(play)}`), createElement("span", `${play.situation}. ${play.description ?? ""}`));
  const mainPassers = [game.away_team, game.home_team].flatMap((team) =>
    passers.filter((row) => row.team === team && row.plays >= MIN_CARD_DROPBACKS),
  );
  const href = buildLink("game", { season, team: hasTeam(game, selectedTeam) ? selectedTeam : "", game: game.game_id });
  return createElement(
    "article.card.game-card",
    createElement(
      "table",
      createHeaderRow(`${game.gameday ?? ""}${game.is_final ? "" : " (in progress)"}`, "Score", "EPA/play", "Success"),
      createTeamRow(game.away_team, game.away_score),
      createTeamRow(game.home_team, game.home_score),
      createHeaderRow("Passers", "Plays", "", ""),
      mainPassers.map(createPasserRow),
    ),
    createElement("a.review-link", { href }, createElement("span", game.headline), createElement("b", "Review the game ›")),
    createElement("h3", "Biggest swings"),
    createElement("ol", plays.map(createPlayItem)),
  );
}
