// The grids that report/pages/decisions.py exports. This page looks advice up, and computes none.
"use strict";

/** Load the grid `name`, whose columns are PAGE.scales[type], and return the rows for which `keepRow(getValue)` holds. */
async function loadGridRows(name, type, keepRow = () => true) {
  const values = new Int16Array((await loadBuffer(name)).slice(0));
  for (let index = 1; index < values.length; index++) values[index] += values[index - 1];
  const scales = PAGE.scales[type];
  const rowCount = values.length / scales.length;
  const columns = new Map(scales.map(([column, scale], index) => [column, { offset: index * rowCount, scale }]));
  const rows = [];
  for (let rowIndex = 0; rowIndex < rowCount; rowIndex++) {
    const getValue = (column) => {
      const { offset, scale } = columns.get(column);
      return values[offset + rowIndex] === PAGE.missing ? null : values[offset + rowIndex] / scale;
    };
    if (!keepRow(getValue)) continue;
    const row = Object.fromEntries(scales.map(([column]) => [column, getValue(column)]));
    rows.push({ ...row, recommendation: PAGE.recommendations[row.recommendation] });
  }
  return rows;
}

/** The advice for every yard line and distance in `situation`. */
function loadFourthDownRows({ clockPoint, lead, timeouts, opponentTimeouts }) {
  const name = `fourth-down-q${clockPoint.quarter}-${clockPoint.seconds}-${timeouts}-${opponentTimeouts}`;
  return loadGridRows(name, "fourth_down", (getValue) => getValue("score_differential") === lead);
}

/** The advice for every lead and clock point, with `situation`'s timeouts wherever the grid varies them. */
function loadTwoPointRows({ timeouts, opponentTimeouts }) {
  const hasTimeouts = (getValue) =>
    PAGE.clock_points[getValue("clock_index")].timeout_counts.length === 1 ||
    (getValue("posteam_timeouts_remaining") === timeouts && getValue("defteam_timeouts_remaining") === opponentTimeouts);
  return loadGridRows("two-point", "two_point", hasTimeouts);
}
