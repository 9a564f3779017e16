// CSV downloads.
"use strict";

/** Quote `value` as a CSV cell. Text that a spreadsheet would evaluate is escaped as in footy_assets/text.py. */
function formatCsvCell(value) {
  if (typeof value === "number") return String(Number(value.toFixed(6)));
  const text = String(value ?? "");
  const isFormula = /^(\s*[=+\-@]|[\t\r])/.test(text) && !/^\s*[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d+)?\s*$/.test(text);
  const escaped = isFormula ? `'${text}` : text;
  return /[",;\t\r\n]/.test(escaped) ? `"${escaped.replaceAll('"', '""')}"` : escaped;
}

function downloadCsv(fileStem, columns, rows) {
  const [extraHeader, extraCell] = PAGE.simulated ? [["data"], ["simulated"]] : [[], []];
  const lines = [[...columns, ...extraHeader], ...rows.map((row) => [...columns.map((column) => row[column]), ...extraCell])];
  // The byte order mark tells Excel that the file is UTF-8.
  const text = `\ufeff${lines.map((line) => line.map(formatCsvCell).join(",")).join("\r\n")}\r\n`;
  const href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
  createElement("a", { href, download: `${fileStem}.csv` }).click();
}
