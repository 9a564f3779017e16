// The play filters, and teams' figures under them. report/scouting.py computes the same for `footy scout`.
"use strict";

/** Parse "3", "1-3" or "-8--1" to inclusive bounds; null for anything else. */
function parseRange(text) {
  const match = text?.match(/^(-?\d+)(?:-(-?\d+))?$/);
  return match ? [Number(match[1]), Number(match[2] ?? match[1])] : null;
}

/** Select one of a filter's presets, or any valid range that the URL gives. Return its bounds, or null for all plays. */
function selectRange({ name, bounds: [min, max], presets, is_continuous }) {
  const options = [["all", "All"], ...presets];
  const requested = getUrlParameters().get(name);
  const [first, last] = parseRange(requested) ?? [];
  const isValid = min <= first && last <= max && (is_continuous ? first < last : first <= last);
  if (isValid && !presets.some(([value]) => value === requested)) {
    options.push([requested, first === last ? `${first}` : `${first} to ${last}`]);
  }
  const range = parseRange(selectOption(name, options));
  return range && (range[0] > min || range[1] < max) ? range : null;
}

/** Return the season, and `ranges`: the inclusive bounds of each filtered column. */
function selectPlayFilter() {
  const season = selectSeason();
  const weeks = PAGE.weeks[season];
  const weekOptions = weeks.map(({ week, name }) => [week, name]);
  const lastRegularWeek = (weeks.findLast((week) => week.is_regular) ?? weeks.at(-1)).week;
  const weekBounds = [selectOption("from", weekOptions), selectOption("to", weekOptions, lastRegularWeek)].sort((a, b) => a - b);
  const ranges = PAGE.filters.map((filter) => [filter.name, selectRange(filter)]).filter(([, range]) => range);
  return { season, ranges: { week: weekBounds, ...Object.fromEntries(ranges) } };
}

const isWithin = (value, [first, last]) => value != null && value >= first && value <= last;

/** The indexes of the plays in `snaps`, an array for each column, that are within all `ranges`. */
function filterSnaps(snaps, ranges) {
  const entries = Object.entries(ranges);
  return [...snaps.week.keys()].filter((index) => entries.every(([name, range]) => isWithin(snaps[name][index], range)));
}

/** The count, sum and sum of squares of `measure` over the plays at `indexes`, for each value of `groupColumn`. */
function sumByGroup(snaps, indexes, measure, groupColumn) {
  const [values, conditions, groups] = [snaps[measure.value], snaps[measure.condition], snaps[groupColumn]];
  const totals = new Map();
  for (const index of indexes) {
    const value = values[index];
    if (value == null || !conditions[index] || groups[index] == null) continue;
    let total = totals.get(groups[index]);
    if (!total) totals.set(groups[index], (total = { count: 0, sum: 0, squares: 0 }));
    total.count += 1;
    total.sum += value;
    total.squares += value * value;
  }
  return totals;
}

/** Each team's figure for `measure` on `side`, by team code. `compute_team_figures` gives the formula. */
function computeFigures(snaps, indexes, measure, side) {
  const totals = sumByGroup(snaps, indexes, measure, PAGE.sides[side]);
  const sumLeague = (name) => [...totals.values()].reduce((sum, total) => sum + total[name], 0);
  const league = sumLeague("sum") / sumLeague("count");
  const variance = Math.max(sumLeague("squares") / sumLeague("count") - league ** 2, 0);
  const means = [...totals.values()].map(({ sum, count }) => sum / count);
  const [min, max] = measure.is_share ? [0, 1] : [-Infinity, Infinity];
  const computeFigure = ({ sum, count }) => {
    const [value, margin] = [sum / count, PAGE.z90 * Math.sqrt(variance / count)];
    const rank = 1 + means.filter((mean) => measure.direction[side] * (mean - value) > PAGE.tie_tolerance).length;
    const [low, high] = [Math.max(value - margin, min), Math.min(value + margin, max)];
    return { value, low, high, rank, teams: means.length, league, plays: count, is_small_sample: count < PAGE.min_ranked_plays };
  };
  return new Map([...totals].map(([team, total]) => [team, computeFigure(total)]));
}

const getMeasure = (name) => PAGE.measures.find((measure) => measure.name === name);

/** The controls' current parameters, for a link to a page with the same filters. */
const getFilterParameters = () => Object.fromEntries([...viewState].filter(([name]) => !name.includes(".")));
