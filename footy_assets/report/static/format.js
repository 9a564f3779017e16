// Number and text formatting.
"use strict";

/** Format `value` by a Python format such as "+.3f", ",.0f" or ".1%". Equal to `format_number` in report/formatting.py. */
function formatNumber(value, format) {
  if (value == null) return "–";
  const [, plusSign, comma, decimals, type] = format.match(/^(\+?)(,?)\.(\d)([f%])$/);
  const scale = 10 ** decimals;
  const rounded = Math.floor(Math.abs(value) * (type === "%" ? 100 : 1) * scale + 0.5 + 1e-7) / scale;
  const digits = rounded.toFixed(decimals);
  const sign = rounded === 0 ? "" : value < 0 ? "−" : plusSign;
  return sign + (comma ? digits.replace(/\B(?=(\d{3})+$)/g, ",") : digits) + (type === "%" ? "%" : "");
}

const ORDINAL_RULES = new Intl.PluralRules("en", { type: "ordinal" });
const formatOrdinal = (number) => number + { one: "st", two: "nd", few: "rd", other: "th" }[ORDINAL_RULES.select(number)];

const formatCount = (count, noun, plural = `${noun}s`) => `${formatNumber(count, ",.0f")} ${count === 1 ? noun : plural}`;

/** The words of `text` for matching: lower case, without accents or punctuation. */
function splitWords(text) {
  const normalized = text.replaceAll("-", " ").normalize("NFKD").toLowerCase().replace(/[^\p{L}\p{N}\s]/gu, "");
  return normalized.split(/\s+/).filter(Boolean);
}

/** Whether every word of `query` is a prefix of a word of `text`. */
function matchesWords(query, text) {
  const words = splitWords(text);
  return splitWords(query).every((prefix) => words.some((word) => word.startsWith(prefix)));
}
