// Teams: offense against defense.
"use strict";

const efficiencyTable = new SortableTable("efficiency");
const ratingTable = new SortableTable("ratings");
const AXIS_PIXELS = 100;
const SEPARATION_ITERATIONS = 30;

startPage(async () => {
  const { season, ranges } = selectPlayFilter();
  const { snaps, ratings } = await loadData(`teams-${season}`);
  const selectedTeam = selectTeam(snaps.posteam);
  const indexes = filterSnaps(snaps, ranges);
  const getFigures = (name, side = "offense") => computeFigures(snaps, indexes, getMeasure(name), side);
  const [offense, defense] = [getFigures("epa_per_play"), getFigures("epa_per_play", "defense")];
  const otherMeasures = ["dropback_epa", "rush_epa", "success_rate"].map((name) => [name, getFigures(name)]);

  const describeTeam = (team) => ({
    ...getTeam(team),
    team,
    has_swatch: true,
    opacity: !selectedTeam || team === selectedTeam ? 1 : 0.35,
    href: buildLink("scouting", { ...getFilterParameters(), team }),
  });
  const prefixFigure = (prefix, { value, low, high }) => ({ [`${prefix}_epa`]: value, [`${prefix}_low`]: low, [`${prefix}_high`]: high });
  const rows = [...offense.keys()]
    .filter((team) => defense.has(team))
    .map((team) => ({
      ...describeTeam(team),
      ...prefixFigure("off", offense.get(team)),
      ...prefixFigure("def", defense.get(team)),
      ...Object.fromEntries(otherMeasures.map(([name, figures]) => [name, figures.get(team)?.value])),
      net_epa: offense.get(team).value - defense.get(team).value,
    }))
    .sort((a, b) => b.net_epa - a.net_epa);

  efficiencyTable.show(rows, { team: selectedTeam, emptyMessage: "No team has plays on both sides under these filters." });
  ratingTable.show(ratings.map((row) => ({ ...row, ...describeTeam(row.team) })), { team: selectedTeam });
  ratingTable.section.hidden = !ratings.length;
  getElement("no-ratings").hidden = ratings.length > 0;
  const container = getElement("league");
  container.parentElement.hidden = !rows.length;
  if (!rows.length) return;
  const height = Math.min(PAGE.chart.height, 1.1 * container.clientWidth);
  const radius = container.clientWidth < 500 ? 11 : 15;
  await drawChart(container, { ...PAGE.chart, height }, { rows: separateBadges(rows, container.clientWidth - AXIS_PIXELS, height, radius) });
});

/** Add each badge's `x` and `y`, moved so that no two of `radius` pixels overlap. The intervals still cross at the exact value. */
function separateBadges(rows, width, height, radius) {
  const getExtent = (side) => Math.max(...rows.map((row) => row[`${side}_high`])) - Math.min(...rows.map((row) => row[`${side}_low`]));
  const [xScale, yScale] = [width / getExtent("off"), height / getExtent("def")].map((scale) => (isFinite(scale) ? scale : 1));
  const points = rows.map((row) => ({ x: row.off_epa * xScale, y: row.def_epa * yScale }));
  const pairs = points.flatMap((a, index) => points.slice(0, index).map((b) => [a, b]));
  for (let iteration = 0; iteration < SEPARATION_ITERATIONS; iteration++) {
    for (const [a, b] of pairs) {
      const [dx, dy] = [a.x - b.x || 0.01, a.y - b.y];
      const shift = Math.max(0, radius / Math.hypot(dx, dy) - 0.5);
      Object.assign(a, { x: a.x + shift * dx, y: a.y + shift * dy });
      Object.assign(b, { x: b.x - shift * dx, y: b.y - shift * dy });
    }
  }
  return rows.map((row, index) => ({ ...row, radius, x: points[index].x / xScale, y: points[index].y / yScale }));
}
