// One team's scouting page.
"use strict";

const tables = Object.fromEntries(
  ["offense", "defense", "targets", "carries", "pass-zones", "fourth-downs"].map((id) => [id, new SortableTable(id)]),
);
const EXTREME_RANK_COUNT = 2;
const USAGE_ROLES = { targets: "receiver", carries: "rusher" };

startPage(async () => {
  const { season, ranges } = selectPlayFilter();
  const [data, nextGames] = await Promise.all([loadData(`teams-${season}`), loadData("next-games")]);
  const { snaps } = data;
  const team = selectTeam(snaps.posteam, { required: true });
  const indexes = filterSnaps(snaps, ranges);
  const buildRows = (measures, side) =>
    measures.flatMap((measure) => buildMeasureRow(computeFigures(snaps, indexes, measure, side), team, measure, side));

  showBanner(team, season, ranges, nextGames.find((game) => game.team === team));
  const tiles = Object.keys(PAGE.sides).flatMap((side) => {
    const rows = buildRows(PAGE.measures, side);
    tables[side].show(rows, { emptyMessage: "There are no plays under these filters." });
    return createRankTiles(tables[side].find("h2").textContent, rows);
  });
  getElement("takeaways").replaceChildren(...tiles);
  const unrecorded = PAGE.measures.filter((measure) => snaps[measure.value].every((value) => value == null));
  showMessage("unrecorded", unrecorded.length && `Not recorded in ${season}: ${unrecorded.map(({ label }) => label).join(", ")}.`);

  const teamIndexes = indexes.filter((index) => snaps.posteam[index] === team);
  for (const usage in USAGE_ROLES) tables[usage].show(buildUsageRows(data, teamIndexes, usage, team, season));
  tables["pass-zones"].show(buildRows(PAGE.pass_zones, "defense"), {
    emptyMessage: "No pass faced under these filters has a recorded depth and side.",
  });
  showFourthDowns(data.fourth_downs, team, ranges);
  await drawChart(getElement("by-game"), PAGE.chart, { rows: buildGameRows(snaps, indexes, team) });
});

function showBanner(team, season, { week: [firstWeek, lastWeek], ...ranges }, nextGame) {
  const filters = PAGE.filters
    .filter(({ name }) => name in ranges)
    .map(({ name, label }) => `${label}: ${getControl(name).selectedOptions[0].text}`);
  const weeks = firstWeek === lastWeek ? `week ${firstWeek}` : `weeks ${firstWeek} to ${lastWeek}`;
  getElement("title").textContent = getTeam(team).name;
  getElement("scope").textContent = [season, weeks, ...(filters.length ? filters : ["all situations"])].join(" · ");
  Object.assign(getElement("banner").style, { borderLeftColor: getTeam(team).color, borderBottomColor: getTeam(team).color2 });
  if (!nextGame) return getElement("next-game").replaceChildren("The schedule has no later game.");
  const href = buildLink("scouting", { ...getFilterParameters(), team: nextGame.opponent });
  getElement("next-game").replaceChildren(
    `Next: ${nextGame.is_home ? "home to" : "at"} `,
    createElement("a", { href }, getTeam(nextGame.opponent).name),
    `, week ${nextGame.week} of ${nextGame.season}${nextGame.gameday ? `, ${nextGame.gameday}` : ""}`,
  );
}

/** The team's row for `measure`, with a scale from the league's worst figure to its best; none if it has no plays. */
function buildMeasureRow(figures, team, measure, side) {
  const figure = figures.get(team);
  if (!figure) return [];
  const values = [...figures.values()].map(({ value }) => value);
  const bounds = [Math.min(...values, figure.low), Math.max(...values, figure.high)];
  const [left, right] = measure.direction[side] > 0 ? bounds : bounds.reverse();
  const { name, label, format, better } = measure;
  const scale = { left, right, tick: figure.league };
  return [{ ...figure, team, side, measure: name, label, format, is_tendency: better === "neither", scale }];
}

function createRankTiles(sideLabel, rows) {
  const ranked = rows.filter((row) => !row.is_tendency && !row.is_small_sample).sort((a, b) => a.rank / a.teams - b.rank / b.teams);
  if (ranked.length < 2 * EXTREME_RANK_COUNT) return [];
  const createRankTile = (label, tileRows) =>
    createElement(
      "div.card.tile",
      createElement("small", `${sideLabel}: ${label}`),
      tileRows.map((row) => createElement("p", createRankTag(row), ` ${row.label}`)),
    );
  return [
    createRankTile("best ranks", ranked.slice(0, EXTREME_RANK_COUNT)),
    createRankTile("worst ranks", ranked.slice(-EXTREME_RANK_COUNT).reverse()),
  ];
}

function buildUsageRows({ snaps, players }, teamIndexes, usage, team, season) {
  const totals = [...sumByGroup(snaps, teamIndexes, getMeasure("epa_per_play"), usage)];
  const teamPlayCount = totals.reduce((sum, [, { count }]) => sum + count, 0);
  const rows = totals.map(([player_id, { count, sum }]) => ({
    name: player_id,
    ...players.find((player) => player.player_id === player_id),
    player_id,
    team,
    plays: count,
    share: count / teamPlayCount,
    epa_per_play: sum / count,
    href: buildLink("compare", { player: player_id, season, measure: USAGE_ROLES[usage] }),
  }));
  return rows.sort((a, b) => b.plays - a.plays || a.player_id.localeCompare(b.player_id));
}

/** Every filter but the one on downs applies. */
function showFourthDowns(fourthDowns, team, { downs, ...ranges }) {
  const filtered = fourthDowns.filter((row) => Object.entries(ranges).every(([name, range]) => isWithin(row[name], range)));
  const countGoes = (rows) => rows.filter((row) => row.is_go).length;
  const rows = PAGE.fourth_down_calls.flatMap((model_call) => {
    const leagueRows = filtered.filter((row) => row.model_call === model_call);
    const teamRows = leagueRows.filter((row) => row.team === team);
    if (!teamRows.length) return [];
    return {
      team,
      model_call,
      decisions: teamRows.length,
      go_count: countGoes(teamRows),
      go_rate: countGoes(teamRows) / teamRows.length,
      league_go_rate: countGoes(leagueRows) / leagueRows.length,
      wp_lost: teamRows.reduce((sum, row) => sum + row.wp_lost, 0),
    };
  });
  const coaches = [...new Set(filtered.filter((row) => row.team === team).map((row) => row.coach))];
  tables["fourth-downs"].show(rows, {
    title: coaches.length ? `Fourth downs: ${coaches.join(", ")}` : "Fourth downs",
    emptyMessage: fourthDowns.length
      ? "There are no fourth downs under these filters."
      : "No fourth down of this season is graded. Grades need a completed season: run footy backfill 2024.",
  });
}

function buildGameRows(snaps, indexes, team) {
  const sides = [["Offense", "posteam", "defteam"], ["Defense allowed", "defteam", "posteam"]];
  return sides.flatMap(([side, teamColumn, opponentColumn]) => {
    const teamIndexes = indexes.filter((index) => snaps[teamColumn][index] === team);
    const opponents = new Map(teamIndexes.map((index) => [snaps.week[index], snaps[opponentColumn][index]]));
    const totals = [...sumByGroup(snaps, teamIndexes, getMeasure("epa_per_play"), "week")];
    return totals.map(([week, { sum, count }]) => ({ week, game: `${week} ${opponents.get(week)}`, side, epa: sum / count }));
  });
}
