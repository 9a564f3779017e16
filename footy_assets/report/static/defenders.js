// Defenders: one position group at a time, and one defender in detail.
"use strict";

const tables = Object.fromEntries(["leaders", "factors", "splits", "profile-splits"].map((id) => [id, new SortableTable(id)]));
const GROUP_LABELS = { CB: "Cornerbacks", S: "Safeties", LB: "Linebackers" };
const EFFECT_LABELS = { reaction_effect: "Reaction", speed_effect: "Speed", path_effect: "Path" };

for (const table of [tables.leaders, tables.factors]) {
  table.section.addEventListener("click", (event) => {
    const link = event.target.closest("td a");
    if (!link) return;
    // Keep the tables' current search and order, which may have changed since the link was made.
    event.preventDefault();
    updateView({ defender: new URLSearchParams(link.hash.slice(1)).get("defender"), plays_of: "defender" });
    getElement("defender-controls").scrollIntoView();
  });
}

startPage(async () => {
  const season = selectSeason();
  const [data, plays] = await Promise.all([loadData(`defenders-${season}`), loadData(`defender-plays-${season}`)]);
  const team = selectTeam(data.leaders.map((row) => row.team));
  const group = selectOption("group", Object.entries(GROUP_LABELS).filter(([code]) => data.leaders.some((row) => row.position_group === code)));
  const who = selectOption("who", [["qualified", "Regulars"], ["all", "Everyone"]]);
  const rows = data.leaders
    .filter((row) => row.position_group === group && (row.qualified || who === "all"))
    .map((row) => ({ ...row, href: buildLink("defenders", { season, team, group, who, defender: row.nfl_id }) }));
  for (const table of [tables.leaders, tables.factors]) table.show(rows, { team });
  tables["profile-splits"].show((data.profile_splits ?? []).filter((row) => row.position_group === group), {
    emptyMessage: "No profile has enough tracked passes to be split.",
  });

  const teamRows = rows.filter((row) => !team || row.team === team);
  const options = teamRows.toSorted((a, b) => a.name.localeCompare(b.name)).map((row) => [row.nfl_id, `${row.name}, ${row.team}`]);
  const nflId = selectOption("defender", options, teamRows[0]?.nfl_id);
  const defender = teamRows.find((row) => row.nfl_id === nflId);
  showDefender(defender, data.splits, season);

  const groupLabel = `${team || "All"} ${GROUP_LABELS[group]?.toLowerCase()}`;
  const isGroup = selectOption("plays_of", [["defender", "This defender"], ["group", groupLabel]]) === "group";
  const nflIds = new Set(isGroup ? teamRows.map((row) => row.nfl_id) : [nflId]);
  getElement("plays-title").textContent = `Best and worst plays: ${isGroup ? groupLabel : (defender?.name ?? "no defender")}`;
  showPlays(plays.flights.filter((flight) => nflIds.has(flight.nfl_id)), plays.paths);
  if (group) await drawChart(getElement("profiles"), data.charts[group]);
});

function showDefender(defender, splits, season) {
  const title = defender ? `${defender.name} by kind of pass` : "By kind of pass";
  tables.splits.show(splits.filter((row) => row.nfl_id === defender?.nfl_id), { title });
  Object.assign(getElement("compare"), { hidden: !defender, href: buildLink("compare", { player: defender?.player_id, season, measure: "closing" }) });
  const createEffectTile = ([column, label]) =>
    createTile(`${defender.name}: ${label.toLowerCase()}`, `${formatNumber(defender[column], "+.2f")} yards`, `Over expected, on the average of his ${formatCount(defender.plays, "pass", "passes")}`);
  getElement("effects").replaceChildren(...(defender ? Object.entries(EFFECT_LABELS).map(createEffectTile) : []));
}

/** `flights` are in order of preference; show the first few best and worst. */
function showPlays(flights, paths) {
  const createCard = (flight) => {
    const playPaths = paths.filter((path) => path.old_game_id === flight.old_game_id && path.play_id === flight.play_id);
    const effects = Object.entries(EFFECT_LABELS).map(([column, label]) => `${label} ${formatNumber(flight[column], "+.1f")}`);
    return createElement(
      "article.card",
      createElement(
        "h3",
        createTag(flight.is_best ? "Best" : "Worst", flight.is_best ? "better" : "worse"),
        ` ${flight.name}, ${flight.team}: ${formatNumber(flight.gain, "+.1f")} yards closed`,
      ),
      createElement("p", flight.sentence),
      createFlightDiagram(flight, playPaths, PAGE.arrival_radius),
      createElement("p.note", `${effects.join(" · ")} yards. Week ${flight.week}: ${flight.description ?? ""}`),
      createElement("p.note", createElement("code", `footy explain ${flight.old_game_id} ${flight.play_id} --defender ${flight.nfl_id}`)),
    );
  };
  const selected = [true, false].flatMap((isBest) => flights.filter((flight) => flight.is_best === isBest).slice(0, PAGE.extreme_play_count));
  const emptyMessage = createElement("p.absent", "No play here has an expectation: the models need more tracked games.");
  getElement("flights").replaceChildren(...(selected.length ? selected.map(createCard) : [emptyMessage]));
}
