// Draw the Vega-Lite charts that footy_assets/charts defines.
"use strict";

const chartViews = new WeakMap();

/** Draw `spec` in `container`, with `datasets` as its named data. A chart without a width takes the container's. */
async function drawChart(container, spec, datasets = {}) {
  chartViews.get(container)?.finalize();
  const size = spec.width || spec.facet ? {} : { width: container.clientWidth, autosize: "fit-x" };
  const filledSpec = { ...spec, ...size, datasets: { ...spec.datasets, ...structuredClone(datasets) } };
  filledSpec.config = { ...spec.config, font: getComputedStyle(container).fontFamily };
  // Charts load no URLs, and their links point to the report's own pages.
  const loader = { load: (url) => Promise.reject(new Error(`A chart requested ${url}.`)), sanitize: async (href) => ({ href }) };
  chartViews.set(container, await vegaEmbed(container, filledSpec, { actions: false, renderer: "svg", loader }));
}
