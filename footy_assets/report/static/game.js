// One game's review. `footy game` prints the same rows.
"use strict";

const ROLES = ["passer", "receiver", "rusher"];
const tables = Object.fromEntries(["plays", "decisions", "drives", ...ROLES].map((id) => [id, new SortableTable(id)]));
const OPTION_LABELS = {
  fourth_down: { go: "Go", field_goal: "Field goal", punt: "Punt" },
  try: { go: "Go for two", kick: "Extra point" },
};
const OPTION_COLUMNS = { go: "go_wp", field_goal: "fg_wp", punt: "punt_wp", kick: "kick_wp" };
const NO_MODEL = "It needs a model trained on a completed season: run footy backfill 2024, or footy rebuild.";

startPage(async () => {
  const requestedId = getUrlParameters().get("game");
  const season = selectSeason(requestedId?.slice(0, 4));
  const [{ games }, sections] = await Promise.all([loadData(`week-${season}`), loadData(`games-${season}`)]);
  // A link to a game without a team opens that game, whichever team the reader has.
  const requestedGame = games.find((game) => game.game_id === requestedId);
  const team = selectTeam(listTeams(games), { defaultTeam: requestedGame && !hasTeam(requestedGame, myTeam) ? "" : myTeam });
  const teamGames = games.filter((game) => !team || hasTeam(game, team));
  const options = teamGames.map((game) => [game.game_id, `${getWeekName(season, game.week)}: ${game.away_team} at ${game.home_team}`]);
  const gameId = selectOption("game", options, teamGames.at(-1).game_id);
  const game = games.find((row) => row.game_id === gameId);
  const getRows = (section) => sections[section].filter((row) => row.game_id === gameId);
  const focusTeam = team || game.leader;
  const opponent = focusTeam === game.home_team ? game.away_team : game.home_team;

  getElement("title").textContent = describeResult(game, focusTeam);
  const venue = `${focusTeam === game.home_team ? "Home to" : "At"} ${getTeam(opponent).name}`;
  getElement("scope").textContent = [venue, `${getWeekName(season, game.week)}, ${season}`, game.gameday].filter(Boolean).join(" · ");
  getElement("headline").textContent = game.headline;
  Object.assign(getElement("banner").style, { borderLeftColor: getTeam(focusTeam).color, borderBottomColor: getTeam(focusTeam).color2 });
  showMargin(game, focusTeam, opponent);

  tables.plays.show(getRows("biggest_plays"));
  tables.decisions.show(getRows("decisions").map(describeDecision), { emptyMessage: `No fourth down or try of this game is graded. ${NO_MODEL}` });
  tables.drives.show(getRows("drives"));
  const players = getRows("players").sort((a, b) => (b.team === focusTeam) - (a.team === focusTeam));
  for (const role of ROLES) {
    tables[role].show(players.filter((row) => row.role === role).map((row) => ({ ...row, href: buildPlayerLink(row, season, role) })));
  }
  await drawWinProbability(game, focusTeam, getRows("win_probability"));
});

/** Show each part's points from the side of `focusTeam`, as a bar from a central axis. */
function showMargin(game, focusTeam, opponent) {
  const [sign, own, other] = focusTeam === game.leader ? [1, "leader", "trailer"] : [-1, "trailer", "leader"];
  const maxPoints = Math.max(1, game.margin, ...game.parts.map((part) => Math.abs(part.points)));
  const describeSide = (part, side) =>
    `${game[side]} ${formatNumber(part[`${side}_epa`], "+.1f")} on ${formatCount(part[`${side}_plays`], part.part === "turnovers" ? "turnover" : "play")}`;
  const createRow = (label, points, detail, className = "") => {
    const bar = createElement(`i.${points < 0 ? "negative" : "positive"}`);
    bar.style.width = `${(50 * Math.abs(points)) / maxPoints}%`;
    return createElement(
      `li.${className}`,
      createElement("b.label", label),
      createElement("span.margin-bar", bar),
      createElement("b.points", formatNumber(points, "+.1f")),
      createElement("small", detail),
    );
  };
  const rows = game.parts.map((part) =>
    createRow(part.label, sign * part.points, part.part === "other" ? "Mostly the value of receiving kickoffs, which EPA gives to no play" : `${describeSide(part, own)}; ${describeSide(part, other)}`),
  );
  getElement("margin-parts").replaceChildren(...rows, createRow(game.is_final ? "Final margin" : "Margin", sign * game.margin, "", "total"));
  getElement("margin-note").textContent = `Points to ${focusTeam}: its expected points added (EPA) in each part, less ${opponent}'s.`;
}

function describeDecision(row) {
  const labels = OPTION_LABELS[row.type];
  const probabilities = Object.entries(labels)
    .filter(([option]) => row[OPTION_COLUMNS[option]] != null)
    .map(([option, label]) => `${label.toLowerCase()} ${formatNumber(row[OPTION_COLUMNS[option]], ".1%")}`);
  const [grade, tone] = {
    correct: ["Correct", "better"],
    toss_up: ["Toss-up", "neutral"],
    mistake: [`${labels[row.recommendation]}: ${formatNumber(row.wp_lost, "+.1%")}`, "worse"],
  }[row.grade];
  const summary = `Chose: ${labels[row.decision].toLowerCase()}. Win probability: ${probabilities.join(", ")}.`;
  return { ...row, grade, tone, summary };
}

async function drawWinProbability(game, focusTeam, points) {
  const container = getElement("win-probability");
  container.hidden = !points.length;
  showMessage("no-win-probability", !points.length && `This game has no win probability. ${NO_MODEL}`);
  if (!points.length) return;
  // Each point is the probability before a play, so the chart steps at the previous point, where it changed.
  const rows = points.map(({ minute, home_wp }) => ({ minute, wp: focusTeam === game.home_team ? home_wp : 1 - home_wp }));
  const result = game.margin ? Number(focusTeam === game.leader) : 0.5;
  if (game.is_final) rows.push({ minute: Math.max(60, rows.at(-1).minute + 0.1), wp: result });
  const subtitle = [PAGE.chart.title.subtitle ?? [], "By footy's model, for two even teams"].flat();
  await drawChart(container, { ...PAGE.chart, title: { text: `${focusTeam}'s win probability`, subtitle } }, { rows });
}
