// A table that sorts, searches and downloads. report/fields.py describes its columns, and cells.js draws them.
"use strict";

// Row properties that identify a row. A CSV file includes those that its rows have, displayed or not.
const KEY_COLUMNS = ["season", "week", "game_id", "play_id", "play_order", "team", "side", "role", "measure", "metric", "player_id", "nfl_id"];
// Further row properties that a cell of each format displays.
const EXTRA_CSV_COLUMNS = { rank: ["teams", "is_small_sample"], play: ["situation"] };

/** The table that the `table` macro renders as `id`. Its view state is `ID.search`, `ID.sort`, `ID.rows` and `ID.columns`. */
class SortableTable {
  constructor(id) {
    this.id = id;
    this.section = getElement(id);
    this.fields = JSON.parse(this.section.dataset.fields);
    this.rowLimit = Number(this.section.dataset.rowLimit) || Infinity;
    this.searchInput = this.find("input");
    this.headers = this.fields.map((field) => this.createHeader(field));
    this.find("thead").append(createElement("tr", this.headers));
    if (this.searchInput) listenForEdits(this.searchInput, (replace) => this.setState("search", this.searchInput.value || null, { replace }));
    this.find(".csv").addEventListener("click", () => this.download());
    this.find(".more").addEventListener("click", () => this.setState("rows", "all"));
    this.find(".more-columns").addEventListener("click", () => this.setState("columns", this.getState("columns") ? null : "all"));
  }

  /**
   * Display `rows`, numbered in the order given as `row_number`. A row may have its own `href`, `format` and `scale`.
   * `team` keeps one team's rows, with their numbers among all rows.
   */
  show(rows, { title, team, note, emptyMessage = "There are no rows for these filters." } = {}) {
    this.allRows = rows.map((row, index) => ({ row_number: index + 1, ...row }));
    this.rows = team ? this.allRows.filter((row) => row.team === team || row.opposing_team === team) : this.allRows;
    this.emptyMessage = team && rows.length ? `${getTeam(team).name} has no rows here. Choose “All teams” to see the others.` : emptyMessage;
    if (title) this.find("h2").textContent = title;
    if (note) this.find(".note").textContent = note;
    this.render();
  }

  find(selector) {
    return this.section.querySelector(selector);
  }

  getState(name) {
    return readParameter(`${this.id}.${name}`);
  }

  setState(name, value, options) {
    writeParameters({ [`${this.id}.${name}`]: value }, options);
    this.render();
  }

  /** The sort field's name and sign (1 ascending, -1 descending). The parameter is `name` or `-name`. */
  getSortOrder() {
    const parameter = this.getState("sort") ?? "";
    return { name: parameter.replace(/^-/, ""), sign: parameter.startsWith("-") ? -1 : 1 };
  }

  createHeader(field) {
    const onclick = () => {
      const { name, sign } = this.getSortOrder();
      const isAscending = name === field.name ? sign < 0 : !isNumeric(field) || field.lower_is_better;
      this.setState("sort", `${isAscending ? "" : "-"}${field.name}`);
    };
    return createElement(`th.${getCellClasses(field)}`, { scope: "col" }, createElement("button", { type: "button", onclick }, field.label));
  }

  /** A search for a team's code matches that team only. Any other search matches the starts of words. */
  matchesSearch(row, query) {
    const teams = [row.team, row.opposing_team].filter(Boolean);
    const code = teams.length && parseTeamCode(query);
    if (code) return teams.includes(code);
    const texts = this.fields.filter((field) => !isNumeric(field)).map((field) => row[field.name]);
    return matchesWords(query, [...texts, ...teams, ...teams.map((team) => getTeam(team).name)].join(" "));
  }

  getMatchingRows() {
    const query = this.getState("search");
    const rows = this.rows.filter((row) => !query || this.matchesSearch(row, query));
    const { name, sign } = this.getSortOrder();
    const compare = (a, b) => (typeof a === "string" ? a.localeCompare(b, "en", { numeric: true }) : a - b);
    return rows.sort(({ [name]: a }, { [name]: b }) => (a == null || b == null ? (a == null) - (b == null) : sign * compare(a, b)));
  }

  render() {
    const query = this.getState("search") ?? "";
    const rows = this.getMatchingRows();
    const visibleRows = this.getState("rows") ? rows : rows.slice(0, this.rowLimit);
    const scales = this.fields.map((field) => field.interval && computeScale(this.allRows, field));
    const createRow = (row) =>
      createElement(
        "tr",
        this.fields.map((field, index) => createCell(row, field, row.scale ?? scales[index])),
      );
    this.find("tbody").replaceChildren(...visibleRows.map(createRow));
    if (this.searchInput && this.searchInput.value !== query) this.searchInput.value = query;

    const searchStatus = query ? `${rows.length} of ${formatCount(this.rows.length, "row")} match “${query}”.` : "";
    const status = this.rows.length ? searchStatus : this.emptyMessage;
    Object.assign(this.find(".status"), { hidden: !status, textContent: status });
    this.find(".scroll").hidden = !this.rows.length;
    Object.assign(this.find(".more"), { hidden: rows.length === visibleRows.length, textContent: `Show all ${rows.length}` });
    const showsAllColumns = this.section.classList.toggle("all-columns", Boolean(this.getState("columns")));
    Object.assign(this.find(".more-columns"), {
      hidden: !rows.length || !this.fields.some((field) => field.secondary),
      textContent: showsAllColumns ? "Fewer columns" : "More columns",
    });
    const { name, sign } = this.getSortOrder();
    this.fields.forEach((field, index) => {
      this.headers[index].ariaSort = field.name !== name ? "none" : sign > 0 ? "ascending" : "descending";
    });
  }

  /** Save the matching rows with their keys, and the page's parameters as `filter_NAME` columns. */
  download() {
    const season = viewState.get("season");
    const filters = [...viewState].filter(([name]) => name !== "season" && !name.includes("."));
    const filterColumns = Object.fromEntries(filters.map(([name, value]) => [`filter_${name}`, value]));
    const rows = this.getMatchingRows().map((row) => ({ season, ...row, ...filterColumns }));
    const keys = KEY_COLUMNS.filter((column) => rows.some((row) => row[column] != null));
    const values = this.fields.flatMap((field) => [field.name, ...(field.interval ?? EXTRA_CSV_COLUMNS[field.format] ?? [])]);
    const fileStem = ["footy", this.id, season, viewState.get("team")].filter(Boolean).join("-").replace(/[^\w.-]+/g, "_");
    downloadCsv(fileStem, [...new Set([...keys, ...values, ...Object.keys(filterColumns)])], rows);
  }
}
