// One player's seasons and projection, or two players' with the probability that one was truly better.
"use strict";

const seasonTable = new SortableTable("seasons");
const MAX_SUGGESTIONS = 12;

function getPersonLabel({ name, team, first_season, last_season }) {
  return `${name} (${team ?? "no team"}, ${first_season === last_season ? last_season : `${first_season}–${last_season}`})`;
}

startPage(async () => {
  const people = await loadData("people");
  const team = selectTeam(Object.keys(PAGE.teams));
  const teamPeople = people.filter((person) => !team || person.team === team);
  const player = selectPerson("player", people, teamPeople, (teamPeople[0] ?? people[0]).player_id);
  const other = selectPerson("other", people, people, "");
  const unresolved = [player, other].find((selection) => selection.isUnresolved) ?? (player.person ? null : player);
  getElement("comparison").hidden = Boolean(unresolved);
  getElement("unresolved").hidden = !unresolved;
  if (unresolved) return showCandidates(unresolved);

  const pair = [player.person, other.person].filter(Boolean);
  const careers = await Promise.all(pair.map(loadCareer));
  const measure = selectMeasure(careers);
  const rating = PAGE.ratings[measure];
  const [playerRows, otherRows = []] = careers.map((career) => career.filter((row) => row.measure === measure));
  const [playerSeasons, otherSeasons] = [playerRows, otherRows].map((rows) => rows.map((row) => row.season));
  const season = selectOption("season", playerSeasons, playerSeasons.find((year) => otherSeasons.includes(year)));
  const otherSeason = selectOption("other_season", otherSeasons, season);

  getElement("title").textContent = pair.map(({ name }) => name).join(" and ");
  getElement("rating-description").textContent = rating.description;
  showVerdict(rating, pair, playerRows.find((row) => row.season === season), otherRows.find((row) => row.season === otherSeason));

  const labels = new Map(pair.map((person) => [person.player_id, getPersonLabel(person)]));
  const rows = [...new Set([...playerRows, ...otherRows])].map((row) => ({ ...row, player: labels.get(row.player_id), format: rating.format }));
  seasonTable.show(rows.toSorted((a, b) => b.season - a.season), { title: rating.label });
  const title = { ...PAGE.charts.seasons.title, text: rating.label };
  await drawChart(getElement("by-season"), { ...PAGE.charts.seasons, title }, { rows });
  await drawProjections(pair, [season, otherSeason], rating.projection_role ?? PAGE.ratings[getBusiestMeasure(careers)].projection_role);
});

/** Resolve the parameter `name`, an id or typed text, to one person. Text matches by the starts of words. */
function selectPerson(name, people, suggestions, defaultId) {
  const text = readParameter(name, defaultId);
  const input = getControl(name);
  const normalized = splitWords(text).join(" ");
  const matchers = [
    (person) => person.player_id === text || getPersonLabel(person) === text,
    (person) => splitWords(person.name).join(" ") === normalized,
    (person) => matchesWords(text, person.name),
  ];
  let candidates = [];
  for (const matches of normalized ? matchers : []) if (!candidates.length) candidates = people.filter(matches);
  const person = candidates.length === 1 ? candidates[0] : null;
  if (person) viewState.set(name, person.player_id);
  if (input.value !== text) input.value = person?.name ?? text;
  if (input.list.dataset.source !== `${suggestions.length} ${suggestions[0]?.player_id}`) {
    input.list.dataset.source = `${suggestions.length} ${suggestions[0]?.player_id}`;
    input.list.replaceChildren(...suggestions.map((suggestion) => new Option(getPersonLabel(suggestion))));
  }
  return { name, text, person, candidates, isUnresolved: Boolean(normalized) && !person };
}

function showCandidates({ name, text, candidates }) {
  // Keep the other parameters, which no control reads while a name is unresolved.
  for (const parameter of ["measure", "season", "other_season"]) readParameter(parameter);
  const createChoice = (person) =>
    createElement("li", createElement("a", { href: buildLink("compare", { ...Object.fromEntries(viewState), [name]: person.player_id }) }, getPersonLabel(person)));
  const message = candidates.length ? `${candidates.length} players match “${text}”. Pick one, or type more.` : `No rated player matches “${text}”.`;
  getElement("title").textContent = "Compare";
  getElement("unresolved").replaceChildren(text ? message : "Type a player's name.", createElement("ul", candidates.slice(0, MAX_SUGGESTIONS).map(createChoice)));
}

/** The person's rows of every rating, latest season first. */
async function loadCareer({ player_id, first_season, last_season }) {
  const seasons = PAGE.seasons.filter((season) => season >= first_season && season <= last_season);
  const seasonRows = await Promise.all(seasons.map((season) => loadData(`ratings-${season}`)));
  return seasonRows.flatMap((rows) => rows.filter((row) => row.player_id === player_id));
}

const listMeasures = (career) => Object.keys(PAGE.ratings).filter((measure) => career.some((row) => row.measure === measure));

/** The per-play rating in which the players share the most plays. A season total depends on the season's length. */
function getBusiestMeasure(careers) {
  const countPlays = (career, measure) => career.reduce((sum, row) => sum + (row.measure === measure ? row.plays : 0), 0);
  const getPriority = (measure) => {
    const { is_season_total, value } = PAGE.ratings[measure];
    return is_season_total || value === "projection" ? -1 : Math.min(...careers.map((career) => countPlays(career, measure)));
  };
  return listMeasures(careers[0]).sort((a, b) => getPriority(b) - getPriority(a))[0];
}

function selectMeasure(careers) {
  return selectOption("measure", listMeasures(careers[0]).map((measure) => [measure, PAGE.ratings[measure].label]), getBusiestMeasure(careers));
}

function showVerdict(rating, [player, other], a, b) {
  const format = (value) => formatNumber(value, rating.format);
  const describe = (person, row) =>
    `${person.name}, ${row.season}: ${format(row.value)} (${format(row.low)} to ${format(row.high)}) on ${formatCount(row.plays, "play")}`;
  const show = (headline, explanation, probability = null) => {
    getElement("chance").textContent = headline;
    getElement("basis").textContent = explanation;
    getElement("odds").hidden = probability == null;
    getElement("odds").firstElementChild.style.width = `${100 * probability}%`;
  };
  if (!b) {
    const hint = other ? `${other.name} has no such rating, so the two cannot be compared on it.` : "Type a second name to compare.";
    return show(describe(player, a), `${rating.label}, with its 90% interval. ${hint}`);
  }
  const figures = `${rating.label}, with 90% intervals. ${describe(player, a)}. ${describe(other, b)}.`;
  const partialSeason = [a.season, b.season].find((season) => PAGE.partial_seasons.includes(season));
  if (rating.is_season_total && a.season !== b.season && partialSeason) {
    return show(`Not comparable: this is a season's total, and ${partialSeason} is only partly loaded`, `${figures} Choose a per-play measure, or one season for both.`);
  }
  const probability = computeProbabilityBetter(a, b);
  const percent = probability > 0.99 ? "Over 99%" : probability < 0.01 ? "Under 1%" : formatNumber(probability, ".0%");
  const differsInPosition = rating.default_position && a.position !== b.position;
  const claim = differsInPosition ? "stood further above his position" : rating.value === "projection" ? "is truly better" : "was truly better";
  show(
    `${percent} chance that ${player.name} in ${a.season} ${claim} than ${other.name} in ${b.season}`,
    `${figures} ${differsInPosition ? `Each is measured against his own position: ${a.position} and ${b.position}. ` : ""}` +
      "The chance takes the two errors as normal and independent, which is roughest for teammates.",
    probability,
  );
}

function computeProbabilityBetter(a, b) {
  const getStandardError = (row) => (row.high - row.low) / (2 * PAGE.z90);
  const z = (a.value - b.value) / (Math.hypot(getStandardError(a), getStandardError(b)) || Number.EPSILON);
  return 1 / (1 + Math.exp(-1.5976 * z - 0.07056 * z ** 3)); // the normal distribution function, to within 0.0002
}

async function drawProjections(pair, seasons, role) {
  const loadSeries = async (person, index) => {
    if (!role || !PAGE.projected_seasons.includes(seasons[index])) return [];
    const projections = await loadData(`projections-${seasons[index]}`);
    return projections
      .filter((row) => row.player_id === person.player_id && row.role === role)
      .map((row) => ({ ...row, player: `${person.name}, ${seasons[index]}` }));
  };
  const rows = (await Promise.all(pair.map(loadSeries))).flat();
  const unit = role === "passer" ? "EPA per dropback" : "EPA per play above his position's mean";
  getElement("projection-note").textContent = rows.length ? `${unit} to expect from that week on.` : "There is no weekly projection for this player and measure.";
  getElement("by-week").hidden = !rows.length;
  if (rows.length) await drawChart(getElement("by-week"), PAGE.charts.projection, { rows });
}
