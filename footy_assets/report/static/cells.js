// Table cells, by the formats of `Field` in report/fields.py.
"use strict";

const isNumeric = (field) => field.format.includes(".") || field.format === "rank";

function getCellClasses(field) {
  const type = field.interval ? "with-interval" : isNumeric(field) ? "number" : `as-${field.format}`;
  return `${type}.${field.secondary ? "secondary" : ""}`;
}

function createCell(row, field, scale) {
  return createElement(`td.${getCellClasses(field)}`, createCellContents(row, field, scale));
}

function createCellContents(row, field, scale) {
  const value = row[field.name];
  if (value == null) return isNumeric(field) ? "–" : "";
  switch (field.format) {
    case "team":
      return [createSwatch(value), value];
    case "verdict":
      return createTag(value, row.tone ?? value);
    case "rank":
      return createRankTag(row);
    case "link":
      return [row.has_swatch && createSwatch(row.team), row.href ? createElement("a", { href: row.href }, value) : value];
    case "identifier": // may wrap after an underscore
      return value.split(/(?<=_)/).flatMap((part) => [part, createElement("wbr")]);
    case "play":
      return [createElement("b", row.situation), row.summary && createElement("span", row.summary), createElement("small", value)];
    case "spot":
      return value.split(/, | (?=to the)/).map((part, index) => (index ? part : createElement("b", part)));
  }
  if (!isNumeric(field)) return value;
  const format = (field.format.includes(".0f") ? null : row.format) ?? field.format;
  if (!field.interval) return formatNumber(value, format);
  const [low, high] = field.interval.map((name) => row[name]);
  const bounds = createElement("small.bounds", `${formatNumber(low, format)} to ${formatNumber(high, format)}`);
  return createElement("div", createElement("b", formatNumber(value, format)), createIntervalBar(value, low, high, scale), bounds);
}

/** The axis of a column's interval bars: from the worse end on the left to the better, with a tick at zero. */
function computeScale(rows, field) {
  const bounds = rows.flatMap((row) => field.interval.map((name) => row[name] ?? 0));
  const [min, max] = [Math.min(0, ...bounds), Math.max(0, ...bounds)];
  return field.lower_is_better ? { left: max, right: min, tick: 0 } : { left: min, right: max, tick: 0 };
}

function createIntervalBar(value, low, high, { left, right, tick }) {
  const toPercent = (number) => 100 * Math.min(1, Math.max(0, (number - left) / (right - left || 1)));
  const createMark = (type, start, end = start) => {
    const mark = createElement(`i.${type}`);
    mark.style.left = `${Math.min(toPercent(start), toPercent(end))}%`;
    if (type === "range") mark.style.width = `${Math.abs(toPercent(end) - toPercent(start))}%`;
    return mark;
  };
  return createElement("span.interval", { ariaHidden: "true" }, createMark("tick", tick), createMark("range", low, high), createMark("dot", value));
}

/** `tone` is "better", "worse" or "warning"; any other gives a neutral tag. */
function createTag(text, tone) {
  return createElement(`span.tag.${["better", "worse", "warning"].includes(tone) ? tone : ""}`, text);
}

/** The league's top quarter is blue and its bottom quarter orange, except for a tendency. A small sample has no rank. */
function createRankTag({ rank, teams, is_tendency, is_small_sample }) {
  if (is_small_sample) return createElement("span.small-sample", "few plays");
  const tone = is_tendency ? "" : rank <= teams / 4 ? "better" : rank > (3 * teams) / 4 ? "worse" : "";
  return createElement("span.rank", createTag(formatOrdinal(rank), tone), createElement("small", ` of ${teams}`));
}
