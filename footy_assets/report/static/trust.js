// Trust: what is missing, the tables of coverage and scores, and the calibration charts.
"use strict";

const EMPTY_MESSAGES = {
  coverage: "No season is loaded.",
  rejected: "No play was set aside.",
  records: "No model has a score beside a baseline yet.",
  scores: "No model is scored yet.",
};
const tables = Object.keys(EMPTY_MESSAGES).map((id) => new SortableTable(id));

startPage(async () => {
  const data = await loadData("trust");
  for (const table of tables) table.show(data[table.id], { emptyMessage: EMPTY_MESSAGES[table.id] });
  getElement("no-scores").hidden = data.scores.length > 0;

  const createGap = (row) => createElement("p.problem", createElement("b", `${row.season}, ${row.status}:`), ` ${row.missing_games}.`);
  const gaps = data.coverage.filter((row) => row.missing_games).map(createGap);
  getElement("missing-games").replaceChildren(...(gaps.length ? gaps : [createElement("p.problem", "Every finished game of a loaded season has plays.")]));
  const judgedModels = new Set(data.records.map((row) => row.model));
  const unjudgedModels = [...new Set(data.scores.map((row) => row.model))].filter((model) => !judgedModels.has(model));
  showMessage("unscored", unjudgedModels.length && `Scored, but with no baseline to beat: ${unjudgedModels.join(", ")}.`);

  for (const [id, chart] of Object.entries(await loadData("calibration"))) await drawChart(getElement(id), chart);
});
