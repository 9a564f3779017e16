// A pass on the field, as SVG. Coordinates are those of flight_frames, in yards.
"use strict";

const FIELD_WIDTH = 160 / 3;
const DIAGRAM_ASPECT_RATIO = 2;
const DIAGRAM_PADDING = 2;

function createSvgElement(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** Draw `flight`'s defender, the play's other `paths`, and a ring of `arrivalRadius` around the landing spot. */
function createFlightDiagram(flight, paths, arrivalRadius) {
  const parsePoints = (path) => path.points.split(" ").map((point) => point.split(",").map(Number));
  const ownPoints = parsePoints(paths.find((path) => path.nfl_id === flight.nfl_id));
  const corners = [-1, 1].map((sign) => [flight.ball_x + sign * arrivalRadius, flight.ball_y + sign * arrivalRadius]);
  const [xRange, yRange] = [0, 1].map((axis) => {
    const values = [...ownPoints, ...corners].map((point) => point[axis]);
    return { center: (Math.min(...values) + Math.max(...values)) / 2, extent: Math.max(...values) - Math.min(...values) + 2 * DIAGRAM_PADDING };
  });
  const width = Math.max(xRange.extent, DIAGRAM_ASPECT_RATIO * yRange.extent);
  const height = width / DIAGRAM_ASPECT_RATIO;
  const createPath = (points, type) => [
    createSvgElement("polyline", { class: type, points: points.join(" ") }),
    createSvgElement("circle", { class: `${type} player`, cx: points.at(-1)[0], cy: points.at(-1)[1], r: width / 80 }),
  ];
  const yardLines = Array.from({ length: 21 }, (_, index) =>
    createSvgElement("line", { class: "yard-line", x1: 10 + 5 * index, x2: 10 + 5 * index, y1: 0, y2: FIELD_WIDTH }),
  );
  const otherPaths = paths.filter((path) => path.nfl_id !== flight.nfl_id);
  // The group flips y, which runs up the field's width but down the screen.
  const group = createSvgElement(
    "g",
    { transform: "scale(1, -1)" },
    createSvgElement("rect", { class: "turf", width: 120, height: FIELD_WIDTH }),
    ...yardLines,
    ...otherPaths.flatMap((path) => createPath(parsePoints(path), path.is_defender ? "other" : "receiver")),
    createSvgElement("circle", { class: "ball", cx: flight.ball_x, cy: flight.ball_y, r: arrivalRadius }),
    createSvgElement("circle", { class: "ball player", cx: flight.ball_x, cy: flight.ball_y, r: width / 120 }),
    createSvgElement("polyline", { class: "straight", points: [ownPoints[0], ownPoints.at(-1)].join(" ") }),
    ...createPath(ownPoints, "defender"),
  );
  const viewBox = [xRange.center - width / 2, -yRange.center - height / 2, width, height].join(" ");
  return createSvgElement("svg", { class: "flight-diagram", viewBox, role: "img", "aria-label": `${flight.name}'s path` }, group);
}
