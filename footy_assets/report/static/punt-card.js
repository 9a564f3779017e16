// The printable card of aims.
"use strict";

const card = new SortableTable("aims");

startPage(async () => {
  const epsilon = selectOption("epsilon", PAGE.precisions);
  const aims = (await loadData("aims")).filter((aim) => aim.epsilon === epsilon);
  const rows = PAGE.card_lines.map((line) => {
    const lineAims = aims.filter((aim) => aim.yardline_100 === line);
    const descriptions = lineAims.map((aim) => [aim.hash, aim.description + (aim.has_few_punts ? "\u00a0†" : "")]);
    return { ...lineAims.find((aim) => aim.hash === "middle"), ...Object.fromEntries(descriptions) };
  });
  getElement("precision").textContent = getControl("epsilon").selectedOptions[0].text.toLowerCase();
  card.show(rows);
});
