// The view state of every page: control values, table searches and sort orders, stored in the URL fragment.
//
// A page passes its render function to `startPage` and reads each parameter through `selectOption`, `selectNumber` or
// `readParameter`. Every parameter read is written back to the URL, defaults included, so a link keeps its meaning
// after the data changes. Each change adds a history entry.
"use strict";

/** The parameters that the current render has read, with their resolved values. */
const viewState = new Map();
let requestRender;

const getUrlParameters = () => new URLSearchParams(location.hash.slice(1));
const getControl = (name) => document.querySelector(`.controls [name="${name}"]`);
const getControlLabel = (control) => {
  const node = control.closest("label").firstChild;
  return (node.firstChild ?? node).textContent.trim();
};

function buildLink(page, parameters) {
  return `${page}.html#${new URLSearchParams(Object.entries(parameters).filter(([, value]) => value != null))}`;
}

/** Show `message` above the page until the next render. */
function showNotice(message) {
  getElement("notices").append(createElement("p.notice", message));
}

/** Return the URL's value of `name`, or `defaultValue`, and keep it in the view state. */
function readParameter(name, defaultValue = null) {
  const value = getUrlParameters().get(name) ?? defaultValue;
  if (value != null) viewState.set(name, value);
  return value;
}

/**
 * Fill the select `name` with `options` (values, or [value, label] pairs) and return the selected value:
 * `requested`, else `defaultValue`, else the first. A requested value that is not an option gets a notice.
 */
function selectOption(name, options, defaultValue, requested = getUrlParameters().get(name)) {
  const pairs = options.map((option) => (Array.isArray(option) ? option : [option, option]));
  const findPair = (target) => pairs.find(([value]) => String(value) === String(target));
  const [selected, selectedLabel] = findPair(requested) ?? findPair(defaultValue) ?? pairs[0] ?? [];
  const select = getControl(name);
  if (requested != null && !findPair(requested)) {
    const substitute = pairs.length ? ` Showing ${selectedLabel} instead.` : "";
    showNotice(`${getControlLabel(select)} “${requested}” is not available here.${substitute}`);
  }
  select.replaceChildren(...pairs.map(([value, label]) => new Option(label, value, false, value === selected)));
  select.disabled = pairs.length < 2;
  if (pairs.length) viewState.set(name, selected);
  return selected;
}

/** Configure the range input `name` and return its value. A URL value that is off its scale gets a notice. */
function selectNumber(name, { min, max, step = 1 }, defaultValue) {
  const requested = getUrlParameters().get(name);
  const input = Object.assign(getControl(name), { min, max, step, value: requested ?? defaultValue });
  if (requested != null && Number(requested) !== input.valueAsNumber) {
    showNotice(`${getControlLabel(input)}: “${name}=${requested}” is not available here. Showing ${input.value} instead.`);
  }
  viewState.set(name, input.valueAsNumber);
  return input.valueAsNumber;
}

const selectSeason = (defaultSeason) => selectOption("season", PAGE.seasons, defaultSeason);

/** Write `changes` to the URL; a null value removes its parameter. `replace` reuses the current history entry. */
function writeParameters(changes, { replace = false } = {}) {
  const parameters = getUrlParameters();
  for (const [name, value] of Object.entries(changes)) {
    if (value == null) {
      parameters.delete(name);
      viewState.delete(name);
    } else {
      parameters.set(name, value);
      viewState.set(name, value);
    }
  }
  history[replace ? "replaceState" : "pushState"](null, "", `#${parameters}`);
}

/** Write `changes` to the URL and render the page. */
function updateView(changes, options) {
  writeParameters(changes, options);
  requestRender();
}

/** Call `onInput(replace)` for each input event. `replace` is false only for the first event of one edit or drag. */
function listenForEdits(input, onInput) {
  let isEditing = false;
  input.addEventListener("input", () => {
    onInput(isEditing);
    isEditing = true;
  });
  input.addEventListener("change", () => (isEditing = false));
  addEventListener("hashchange", () => (isEditing = false));
}

/** The visible controls as text, for the printout. */
function describeControls() {
  const controls = [...document.querySelectorAll(".controls [name]")].filter((control) => !control.closest("[hidden], .screen-only"));
  const getText = (control) => control.selectedOptions?.[0]?.text ?? control.ariaValueText ?? control.value;
  return controls.filter(getText).map((control) => `${getControlLabel(control)}: ${getText(control)}`).join(" · ");
}

/**
 * Call `render` now and after every change of the view state. If it throws, the results are hidden and the error shown.
 * A control's `data-resets` attribute lists the parameters that return to their defaults when it changes.
 */
function startPage(render) {
  const main = document.querySelector("main");
  let renderQueue = Promise.resolve();
  let latestRequestId = 0;

  async function runRender(requestId) {
    if (requestId !== latestRequestId) return;
    const requestedHash = location.hash;
    viewState.clear();
    getElement("notices").replaceChildren();
    main.classList.remove("failed");
    try {
      await render();
      if (location.hash === requestedHash) history.replaceState(null, "", `#${new URLSearchParams([...viewState])}`);
    } catch (error) {
      main.classList.add("failed");
      showNotice(`This view could not be loaded: ${error.message}`);
      console.error(error);
    }
    getElement("print-filters").textContent = describeControls();
    main.ariaBusy = String(requestId !== latestRequestId);
  }

  requestRender = () => {
    const requestId = ++latestRequestId;
    main.ariaBusy = "true";
    renderQueue = renderQueue.then(() => runRender(requestId));
  };

  for (const control of document.querySelectorAll(".controls [name]")) {
    const resets = (control.dataset.resets ?? "").split(" ").filter(Boolean).map((name) => [name, null]);
    listenForEdits(control, (replace) => updateView({ ...Object.fromEntries(resets), [control.name]: control.value }, { replace }));
  }
  document.querySelector("button.print")?.addEventListener("click", () => print());
  addEventListener("hashchange", requestRender);
  requestRender();
}
