// The console, in Node's format on every loop.
import { format } from "./format.js";
import { host } from "./host.js";
import { inspect } from "./inspect.js";
import { boxed } from "./layout.js";
import { partial } from "./missing.js";

let margin = "";
/** @type {Map<string, number>} */
const counts = new Map();
/** @type {Map<string, number>} */
const startTimes = new Map();

/** @param {boolean} isError */
const printer = (isError) => (/** @type {unknown[]} */ ...values) => {
  const text = format(...values);
  host.write(`${margin}${margin ? text.replaceAll("\n", `\n${margin}`) : text}\n`, isError);
};
const log = printer(false);
const error = printer(true);

/** @param {unknown[]} label */
function group(...label) {
  if (label.length > 0) log(...label);
  margin += "  ";
}

/** @param {unknown} label @param {unknown[]} values */
function timeLog(label = "default", ...values) {
  const start = startTimes.get(String(label));
  if (start === undefined) return error(`Warning: No such label '${label}'`);
  const ms = host.now() - start;
  log("%s: %s", label, ms < 1000 ? `${Number(ms.toFixed(3))}ms` : `${(ms / 1000).toFixed(3)}s`, ...values);
}

/** @param {any} data @param {string[]} [only] */
function table(data, only) {
  if (typeof data !== "object" || data === null) return log(data);
  const isRecord = (/** @type {unknown} */ row) => typeof row === "object" && row !== null;
  const cell = (/** @type {any} */ value) => {
    const isLarge = isRecord(value) && !Array.isArray(value) && Object.keys(value).length > 2;
    return inspect(value, { depth: isLarge ? -1 : 0, maxArrayLength: 3, breakLength: Infinity });
  };
  if (data instanceof Map || data instanceof Set) {
    const rows = [...data].map((item, index) => [index, ...(data instanceof Map ? item : [item])].map(cell));
    return log(boxed([["(iteration index)", ...(data instanceof Map ? ["Key"] : []), "Values"], ...rows]));
  }
  const records = Object.values(data).filter(isRecord);
  const columns = only ?? Object.keys(Object.assign({}, ...records));
  const hasPlain = records.length < Object.keys(data).length;
  const rows = Object.entries(data).map(([index, row]) => [
    index,
    ...columns.map((column) => (isRecord(row) && Object.hasOwn(row, column) ? cell(Reflect.get(row, column)) : "")),
    ...(hasPlain ? [isRecord(row) ? "" : cell(row)] : []),
  ]);
  log(boxed([["(index)", ...columns, ...(hasPlain ? ["Values"] : [])], ...rows]));
}

export const console = partial("console", {
  log,
  info: log,
  debug: log,
  error,
  warn: error,
  table,
  group,
  groupCollapsed: group,
  groupEnd: () => void (margin = margin.slice(2)),
  clear() {},
  /** @param {unknown} value @param {import("./inspect.js").Options} [options] */
  dir: (value, options) => log(inspect(value, options)),
  /** @param {unknown[]} values */
  trace: (...values) => error(Object.assign(new Error(format(...values)), { name: "Trace" }).stack),
  /** @param {unknown} holds @param {unknown[]} values */
  assert(holds, ...values) {
    if (!holds) error(values.length > 0 ? `Assertion failed: ${format(...values)}` : "Assertion failed");
  },
  count(label = "default") {
    counts.set(String(label), (counts.get(String(label)) ?? 0) + 1);
    log(`${label}: ${counts.get(String(label))}`);
  },
  countReset: (label = "default") => void counts.delete(String(label)),
  time(label = "default") {
    if (!startTimes.has(String(label))) startTimes.set(String(label), host.now());
  },
  timeLog,
  timeEnd(label = "default") {
    timeLog(label);
    startTimes.delete(String(label));
  },
});
