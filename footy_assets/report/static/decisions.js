// Decisions: the calculator, the cards and the leaderboards. Either half may be absent.
"use strict";

const leaderboards = getElement("coaches") && { coaches: new SortableTable("coaches"), kickers: new SortableTable("kickers") };
const OPTIONS = {
  go: { label: "Go for it", symbol: "G", column: "go_wp", successColumn: "first_down_prob", successLabel: "to convert" },
  field_goal: { label: "Field goal", symbol: "F", column: "fg_wp", successColumn: "fg_make_prob", successLabel: "to make it" },
  punt: { label: "Punt", symbol: "P", column: "punt_wp" },
};
const DEFAULT_STATE = { distance: 2, yardline: 40 };

const formatClock = (seconds) => `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
const formatClockPoint = ({ quarter, seconds }) => `Q${quarter} ${formatClock(seconds)}`;
const formatLead = (lead) => (lead ? `${lead > 0 ? "Up" : "Down"} ${Math.abs(lead)}` : "Tied");

startPage(async () => {
  if (getElement("calculator")) await showAdvice();
  if (leaderboards) await showLeaderboards();
});

function selectSituation() {
  const getKey = ({ quarter, seconds }) => `q${quarter}-${seconds}`;
  const key = selectOption("clock", PAGE.clock_points.map((point) => [getKey(point), formatClockPoint(point)]));
  const clockPoint = PAGE.clock_points.find((point) => getKey(point) === key);
  const lead = selectOption("lead", PAGE.leads.map((value) => [value, formatLead(value)]), 0);
  const [timeouts, opponentTimeouts] = ["timeouts", "opponent_timeouts"].map((name) => selectOption(name, clockPoint.timeout_counts.toReversed()));
  return { clockPoint, lead, timeouts, opponentTimeouts };
}

async function showAdvice() {
  const situation = selectSituation();
  const yardline = selectOption("yardline_100", PAGE.yardlines, DEFAULT_STATE.yardline);
  const distances = PAGE.distances.filter((yards) => yards <= yardline).map((yards) => [yards, yards === yardline ? `${yards} (goal)` : yards]);
  const distance = selectOption("distance", distances, DEFAULT_STATE.distance);
  const [fourthDowns, tries] = await Promise.all([loadFourthDownRows(situation), loadTwoPointRows(situation)]);
  const advice = fourthDowns.find((row) => row.yardline_100 === yardline && row.ydstogo === distance);
  showCalculator(advice, situation);
  showFourthDownCard(fourthDowns, advice);
  showTwoPointChart(tries);
}

function showCalculator(advice, { clockPoint, lead, timeouts, opponentTimeouts }) {
  const { label } = OPTIONS[advice.recommendation];
  const createOption = ([name, option]) => {
    const probability = advice[option.column];
    const bar = createElement(`i.${name}`);
    bar.style.width = `${100 * (probability ?? 0)}%`;
    const success = option.successColumn && `${formatNumber(advice[option.successColumn], ".0%")} ${option.successLabel}`;
    return createElement(
      `li.${name === advice.recommendation ? "recommended" : ""}`,
      createElement("span", option.label, createElement("small", probability == null ? "out of range" : success)),
      createElement("span.option-bar", bar),
      createElement("b", formatNumber(probability, ".1%")),
    );
  };
  getElement("recommendation").textContent = advice.is_toss_up ? `Toss-up, leaning to: ${label.toLowerCase()}` : label;
  getElement("confidence").textContent =
    `Going for it is ${formatNumber(advice.go_boost, "+.1f")} points of win probability against the better kick. ` +
    `${formatNumber(advice.confidence, ".0%")} of refitted models agree with the recommendation.`;
  getElement("options").replaceChildren(...Object.entries(OPTIONS).map(createOption));
  getElement("command").textContent =
    `footy fourth-down --distance ${advice.ydstogo} --yardline "${new Map(PAGE.yardlines).get(advice.yardline_100)}" ` +
    `--quarter ${clockPoint.quarter} --clock ${formatClock(clockPoint.seconds)} --lead ${lead} ` +
    `--timeouts ${timeouts} --opp-timeouts ${opponentTimeouts}`;
}

function createAdviceCell(row, symbol, tossUpSymbol, isSelected = false) {
  if (!row) return createElement("td");
  const classNames = [row.recommendation, row.is_toss_up && "toss-up", isSelected && "selected"].filter(Boolean);
  return createElement(`td.${classNames.join(".")}`, row.is_toss_up ? tossUpSymbol : symbol);
}

function showGrid(id, columnLabels, rows) {
  const header = createElement("tr", createElement("th"), columnLabels.map((label) => createElement("th", { scope: "col" }, createElement("span", label))));
  const body = rows.map(({ label, cells }) => createElement("tr", createElement("th", { scope: "row" }, label), cells));
  getElement(id).replaceChildren(createElement("thead", header), createElement("tbody", body));
}

/** Adjacent yard lines with the same advice at every distance share a row. */
function showFourthDownCard(fourthDowns, selected) {
  const groups = [];
  for (const [yardline, label] of PAGE.yardlines) {
    const rows = PAGE.distances.map((yards) => fourthDowns.find((row) => row.yardline_100 === yardline && row.ydstogo === yards));
    const signature = [label.split(" ")[0], ...rows.map((row) => row && [row.recommendation, row.is_toss_up])].join();
    if (groups.at(-1)?.signature !== signature) groups.push({ signature, rows, yardlines: [], labels: [] });
    groups.at(-1).yardlines.push(yardline);
    groups.at(-1).labels.push(label);
  }
  const createRow = ({ rows, yardlines, labels }) => ({
    label: labels.length > 1 ? `${labels[0]}–${labels.at(-1).split(" ")[1]}` : labels[0],
    cells: rows.map((row) => {
      const symbol = OPTIONS[row?.recommendation]?.symbol;
      return createAdviceCell(row, symbol, symbol?.toLowerCase(), yardlines.includes(selected.yardline_100) && row?.ydstogo === selected.ydstogo);
    }),
  });
  showGrid("fourth-down-card", PAGE.distances, groups.map(createRow));
}

function showTwoPointChart(tries) {
  const createCell = (row) => {
    const symbol = row.recommendation === "go" ? "2" : "1";
    return createAdviceCell(row, symbol, `(${symbol})`);
  };
  const rows = PAGE.leads.map((lead) => ({
    label: formatLead(lead),
    cells: tries.filter((row) => row.score_differential === lead).map(createCell),
  }));
  showGrid("two-point-chart", PAGE.clock_points.map(formatClockPoint), rows);
}

async function showLeaderboards() {
  const season = selectSeason();
  const { coach_decisions: coaches, kicker_ratings: kickers } = await loadData(`decision-leaders-${season}`);
  const team = selectTeam([...coaches, ...kickers].map((row) => row.team));
  leaderboards.coaches.show(coaches, { team, emptyMessage: "No decision of this season is graded. Grades need a completed season." });
  const addLink = (row) => ({ ...row, href: buildLink("compare", { player: row.player_id, season, measure: "kicking" }) });
  leaderboards.kickers.show(kickers.map(addLink), { team, emptyMessage: "No kicker is rated in this season: its plays do not name the kickers." });
}
