// Node's util.format: what console.log makes of its arguments.
import { inspect } from "./inspect.js";

/** @param {any} value */
function hasOwnText(value) {
  return [value[Symbol.toPrimitive], value.toString].some(
    (method) => typeof method === "function" && !Function.prototype.toString.call(method).includes("[native code]"));
}

/** @param {(value: any) => number} convert @returns {(value: unknown) => string} */
const numeric = (convert) => (value) => inspect(typeof value === "bigint" ? value : typeof value === "symbol" ? NaN : convert(value));

/** @type {Record<string, (value: any) => string>} */
const PLACEHOLDERS = {
  s(value) {
    if (typeof value === "number" || typeof value === "bigint") return inspect(value);
    return typeof value === "object" && value !== null && !hasOwnText(value) ? inspect(value, { depth: 0 }) : String(value);
  },
  d: numeric(Number),
  i: numeric(parseInt),
  f: numeric(parseFloat),
  j(value) {
    try {
      return JSON.stringify(value);
    } catch (error) {
      if (String(error).includes("cyclic")) return "[Circular]";
      throw error;
    }
  },
  o: (value) => inspect(value, { depth: 4 }),
  O: (value) => inspect(value),
  c: () => "",
};

/** @param {unknown[]} values */
export function format(...values) {
  let used = 0;
  if (typeof values[0] === "string" && values.length > 1) {
    values[0] = values[0].replace(/%([sdifjoOc%])/g, (whole, letter) => {
      if (letter === "%") return "%";
      return used + 1 < values.length ? PLACEHOLDERS[letter](values[++used]) : whole;
    });
    values.splice(1, used);
  }
  return values.map((value) => (typeof value === "string" ? value : inspect(value))).join(" ");
}
