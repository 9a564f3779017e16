// Team lookup, and the reader's own team, which is the default of every page's team control.
"use strict";

const MY_TEAM_KEY = "footy.my_team";
// Parameters that depend on the team, and return to their defaults when the reader's team changes.
const TEAM_PARAMETERS = ["team", "game", "defender", "player"];

const getTeam = (code) => PAGE.teams[code] ?? { name: code, color: "#777777", color2: "#777777" };

function createSwatch(code) {
  const swatch = createElement("i.swatch");
  swatch.style.backgroundColor = getTeam(code).color;
  swatch.style.borderColor = getTeam(code).color2;
  return swatch;
}

/** The franchise's code if `text` is one of its current or former codes, in any case; otherwise undefined. */
function parseTeamCode(text) {
  const code = text.trim().toUpperCase();
  return [code, PAGE.franchises[code]].find((candidate) => Object.hasOwn(PAGE.teams, candidate));
}

/** The codes of the teams that `text` names, by code or by the starts of words of their names. */
function findTeams(text) {
  const code = parseTeamCode(text);
  return code ? [code] : Object.keys(PAGE.teams).filter((candidate) => matchesWords(text, getTeam(candidate).name));
}

/**
 * Fill the `team` select with `codes` and return the selected code. The URL may give a name or any code.
 * Unless `required`, it also offers all teams, whose value is "".
 */
function selectTeam(codes, { required = false, defaultTeam = myTeam } = {}) {
  const options = [...new Set(codes)].filter(Boolean).map((code) => [code, getTeam(code).name]);
  options.sort(([, a], [, b]) => a.localeCompare(b));
  const requested = getUrlParameters().get("team");
  const matches = requested ? findTeams(requested) : [];
  if (requested == null && defaultTeam && !codes.includes(defaultTeam)) showNotice(`Your team, ${getTeam(defaultTeam).name}, has no data in this view.`);
  return selectOption("team", required ? options : [["", "All teams"], ...options], defaultTeam, matches.length === 1 ? matches[0] : requested);
}

/** Store `code` ("" for none) as the reader's team. Navigation links carry it too, for browsers that block storage. */
function setMyTeam(code) {
  myTeam = code;
  getElement("my-team").value = code && getTeam(code).name;
  for (const link of document.querySelectorAll("header a")) link.hash = code && `my_team=${encodeURIComponent(code)}`;
  try {
    localStorage.setItem(MY_TEAM_KEY, code);
  } catch {} // storage is blocked
}

function loadMyTeam() {
  let code = getUrlParameters().get("my_team");
  try {
    code = localStorage.getItem(MY_TEAM_KEY) ?? code;
  } catch {} // storage is blocked
  return parseTeamCode(code ?? "") ?? "";
}

function handleMyTeamChange({ target: input }) {
  const matches = input.value.trim() ? findTeams(input.value) : [""];
  if (matches.length !== 1) {
    const names = matches.map((code) => getTeam(code).name).join(", ");
    getElement("notices").replaceChildren();
    showNotice(names ? `“${input.value}” matches several teams: ${names}.` : `No team matches “${input.value}”.`);
    input.value = myTeam && getTeam(myTeam).name;
    return;
  }
  setMyTeam(matches[0]);
  if (requestRender) updateView(Object.fromEntries(TEAM_PARAMETERS.map((name) => [name, null])));
}

let myTeam = loadMyTeam();
if (myTeam) setMyTeam(myTeam);
getElement("my-team").addEventListener("change", handleMyTeamChange);
getElement("my-team").addEventListener("focus", (event) => event.target.select());
