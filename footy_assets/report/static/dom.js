// DOM helpers. Text enters a page only as a text node, so data cannot become markup.
"use strict";

const getElement = (id) => document.getElementById(id);

/** The `script_data` argument of `Site.write_page`. */
const PAGE = JSON.parse(getElement("page-data").textContent);

/** `createElement("td.number", {colSpan: 2}, "text", child)`: objects set properties; null and false are skipped. */
function createElement(selector, ...contents) {
  const [tag, ...classNames] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classNames.filter(Boolean));
  for (const content of contents.flat()) {
    if (content?.constructor === Object) Object.assign(element, content);
    else if (content != null && content !== false) element.append(content);
  }
  return element;
}

function createTile(label, headline, detail) {
  return createElement("div.card.tile", createElement("small", label), createElement("b", headline), createElement("span", detail));
}

/** Replace the items of the `dl` element `id` with the label and value pairs of `definitions`. */
function showDefinitions(id, definitions) {
  const items = Object.entries(definitions).flatMap(([label, value]) => [createElement("dt", label), createElement("dd", value)]);
  getElement(id).replaceChildren(...items);
}

/** Show `message` in the element `id`, or hide the element if `message` is falsy. */
function showMessage(id, message) {
  Object.assign(getElement(id), { textContent: message || "", hidden: !message });
}
