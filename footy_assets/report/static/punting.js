// Punting: the aim map and the punters. Either may be absent.
"use strict";

const punterTable = getElement("punters") && new SortableTable("punters");
const ENDINGS = {
  fair_catch: "Fair catch",
  return: "Return",
  downed: "Downed",
  out_of_bounds: "Out of bounds",
  touchback: "Touchback",
  muff: "Muff",
  blocked: "Blocked",
};
const DEFAULT_YARD = 55; // the opponent's 45

startPage(async () => {
  if (punterTable) await showPunters();
  if (getElement("map")) await showAim();
});

async function showPunters() {
  const season = selectSeason();
  const rows = (await loadData("punters")).filter((row) => row.season === season);
  const buildHref = (row) => buildLink("compare", { player: row.id, season, measure: "punting" });
  const team = selectTeam(rows.map((row) => row.team));
  punterTable.show(rows.map((row) => ({ ...row, player_id: row.id, href: buildHref(row) })), { team });
}

/** The slider counts yards from the punter's own goal line, so that it moves as the ball does on the map. */
function selectYardline(maps) {
  const yards = maps.map((map) => 100 - map.yardline_100);
  return 100 - selectNumber("yard", { min: Math.min(...yards), max: Math.max(...yards), step: 5 }, DEFAULT_YARD);
}

async function showAim() {
  const [aims, { maps, lateral_offsets, chart }] = await Promise.all([loadData("aims"), loadData("aim-maps")]);
  const yardline = selectYardline(maps);
  const hash = selectOption("hash", [["left", "Left"], ["middle", "Middle"], ["right", "Right"]], "middle");
  const epsilon = selectOption("epsilon", PAGE.precisions);
  const findRow = (rows, rowHash) =>
    rows.find((row) => row.yardline_100 === yardline && row.hash === rowHash && row.epsilon === epsilon);
  const aim = findRow(aims, hash);
  showAimSummary(aim);
  getElement("card").href = buildLink("punt-card", { epsilon });

  // The right hash is the mirror image of the left. A null cost marks an aim that is not feasible.
  const [map, sign] = hash === "right" ? [findRow(maps, "left"), -1] : [findRow(maps, hash), 1];
  const createPoint = (distance, across) => ({ to_goal: yardline - distance, across });
  const cells = map.cost.flatMap((costs, row) =>
    costs.flatMap((cost, column) =>
      cost === null ? [] : [{ ...createPoint(map.distances[row], sign * lateral_offsets[column]), cost: cost / 100 }],
    ),
  );
  const landing = createPoint(aim.distance, aim.across);
  const datasets = {
    cells,
    snap: [createPoint(0, aim.snap_across)],
    flight: [createPoint(-PAGE.kick_depth, aim.snap_across), landing],
    crossing: aim.landing_note ? [createPoint(aim.crossing_distance, Math.sign(aim.across) * PAGE.sideline)] : [],
    best: [landing],
  };
  const width = Math.min(chart.width, getElement("map").clientWidth); // on a phone, scale the field but not the text
  await drawChart(getElement("map"), { ...chart, width, height: (width * chart.height) / chart.width }, datasets);
}

function showAimSummary(aim) {
  const endings = Object.entries(ENDINGS).map(([name, label]) => [label, formatNumber(aim[`${name}_prob`], ".1%")]);
  showDefinitions("outlook", {
    "Past the line": `${formatNumber(aim.distance, ".0f")} yards, ${formatNumber(aim.hang_time, ".1f")} s`,
    "Expected EPA": formatNumber(aim.epa, "+.2f"),
    "Its standard error": formatNumber(aim.epa_se, ".2f"),
    "Cost of aiming down the middle": formatNumber(aim.middle_cost, ".2f"),
    ...Object.fromEntries(endings),
  });
  getElement("line").textContent = getControl("yard").ariaValueText = aim.line;
  getElement("advice").textContent = `Best aim: ${aim.description}`;
  getElement("landing").textContent = aim.landing_note && `${aim.landing_note} On the map, those are the cross and the dot.`;
  getElement("landing").hidden = !aim.landing_note;
  getElement("support").textContent =
    `Tracked punts that landed near this aim: ${aim.nearby_punts}.` + (aim.has_few_punts ? " That is few, so it is an extrapolation." : "");
}
