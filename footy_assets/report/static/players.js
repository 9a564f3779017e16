// Players: one leaderboard at a time.
"use strict";

const tables = Object.fromEntries(["war", "passers", "roles", "projections"].map((id) => [id, new SortableTable(id)]));
const TABLE_IDS = { player_war: "war", passer_ratings: "passers", passer_projections: "projections", player_projections: "projections" };
const MIN_PLAY_OPTIONS = [[0, "Any number"], ...[25, 100, 300].map((plays) => [plays, `${plays} or more`])];

startPage(async () => {
  const season = selectSeason(PAGE.default_season);
  const seasonRows = await loadData(`ratings-${season}`);
  const measures = new Set(seasonRows.map((row) => row.measure));
  const available = Object.entries(PAGE.ratings).filter(([name, { page }]) => page === "players" && measures.has(name));
  const measure = selectOption("board", available.map(([name, { label }]) => [name, label]));
  const rating = PAGE.ratings[measure];
  const allRows = seasonRows.filter((row) => row.measure === measure);
  const team = selectTeam(Object.keys(PAGE.teams));
  const positions = [...new Set(allRows.map((row) => row.position).filter(Boolean))].sort();
  const position = selectOption("position", [["", "All"], ...positions], rating.default_position);
  const minPlays = selectOption("least", MIN_PLAY_OPTIONS);

  const buildHref = ({ player_id }) =>
    rating.is_team ? buildLink("scouting", { team: player_id, season }) : buildLink("compare", { player: player_id, season, measure });
  const rows = allRows
    .filter((row) => row.plays >= minPlays && (!position || row.position === position))
    .map((row, index) => ({
      ...row,
      [rating.value]: row.value,
      row_number: row.is_ranked ? index + 1 : null,
      format: rating.format,
      href: buildHref(row),
    }));
  const week = allRows[0].week;
  const period = week == null ? season : week ? `after week ${week} of ${season}` : `before the ${season} season`;
  const notes = [
    measure !== "war" && rating.description,
    rating.default_position && "Each player is measured against his own position, so compare within one.",
    rows.some((row) => !row.is_ranked) && "Players with too few plays to rank come last, without a number.",
    rating.play_noun && `The plays are ${rating.play_noun}.`,
  ];
  const tableId = TABLE_IDS[rating.table] ?? "roles";
  for (const id in tables) tables[id].section.hidden = id !== tableId;
  tables[tableId].show(rows, { team, title: [rating.label, position, period].filter(Boolean).join(", "), note: notes.filter(Boolean).join(" ") });

  const chart = await loadData(`shrinkage-${season}`);
  getElement("pooling").hidden = !chart;
  if (chart) await drawChart(getElement("shrinkage"), chart);
});
