// Data files are scripts, because a page opened from disk may not call fetch(). Each holds gzipped bytes in Base64.
"use strict";

const dataPromises = new Map();
const dataPayloads = new Map();

/** Called by each data file. */
function registerData(name, payload) {
  dataPayloads.set(name, payload);
}

/** Resolve to the JSON value that `Site.write_data` stored as `name`. */
const loadData = (name) => loadOnce(name, async (response) => unpackValue(await response.json()));

/** Resolve to the bytes of the data file `name`, as an ArrayBuffer. */
const loadBuffer = (name) => loadOnce(name, (response) => response.arrayBuffer());

/** Cache the result of `parse` on the file's decompressed content. A failed load is retried on the next call. */
function loadOnce(name, parse) {
  if (!dataPromises.has(name)) {
    const promise = readDataFile(name)
      .then(parse)
      .catch(() => {
        dataPromises.delete(name);
        throw new Error(`data/${name}.js is missing or damaged. Copy the whole report directory, and reload.`);
      });
    dataPromises.set(name, promise);
  }
  return dataPromises.get(name);
}

async function readDataFile(name) {
  await new Promise((onload, onerror) => document.head.append(createElement("script", { src: `data/${name}.js`, onload, onerror })));
  const binary = atob(dataPayloads.get(name));
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
}

/** Apply `unpackRecords` to `value`, or to each of its properties. */
function unpackValue(value) {
  if (value?.constructor !== Object || value.$columns) return unpackRecords(value);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, unpackRecords(item)]));
}

/** Convert a result of `Site.query_records` to an array of objects. Return any other value unchanged. */
function unpackRecords(value) {
  if (!value?.$columns) return value;
  const columns = Object.entries(value.$columns);
  return columns[0][1].map((_, index) => {
    const record = {};
    for (const [name, values] of columns) record[name] = values[index];
    return record;
  });
}
