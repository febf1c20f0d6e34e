// Node's util.inspect, for ordinary values.
import { enclose, inColumns } from "./layout.js";
import { classOf, counted, shapeOf } from "./shapes.js";

/** @typedef {{depth?: number | null, breakLength?: number, maxArrayLength?: number | null, compact?: number | boolean}} Options */

const CUSTOM = Symbol.for("nodejs.util.inspect.custom");
const LONGEST_STRING = 10_000;
/** @type {Record<string, string>} */
const ESCAPES = { "\b": "\\b", "\t": "\\t", "\n": "\\n", "\f": "\\f", "\r": "\\r", "\\": "\\\\" };

/** @param {string} text */
function quoted(text) {
  const mark = ["'", '"', "`"].find((mark) => !text.includes(mark) && !(mark === "`" && text.includes("${"))) ?? "'";
  const escaped = text.replace(/[\p{Cc}\p{Cs}\\]/gu, (unit) => {
    const code = unit.charCodeAt(0).toString(16).toUpperCase();
    return ESCAPES[unit] ?? (code.length > 2 ? `\\u${code}` : `\\x${code.padStart(2, "0")}`);
  });
  return mark + escaped.replaceAll(mark, `\\${mark}`) + mark;
}

/** @param {unknown} value */
function primitive(value) {
  if (typeof value === "string") return quoted(value);
  if (typeof value === "bigint") return `${value}n`;
  return Object.is(value, -0) ? "-0" : String(value);
}

/** The keys to print, with those of an error that are hidden but tell why. @param {any} value @param {import("./shapes.js").Shape} shape */
function keysOf(value, { isList, head }) {
  const hasIndices = isList || value instanceof String;
  const isListed = (/** @type {string | symbol} */ key) => Object.prototype.propertyIsEnumerable.call(value, key);
  const keys = Reflect.ownKeys(value).filter(
    (key) => isListed(key) && !(hasIndices && typeof key === "string" && /^(0|[1-9]\d*)$/.test(key)));
  if (!(value instanceof Error)) return keys;
  const repeatsHead = (/** @type {any} */ key) => ["name", "message", "stack"].includes(key) && head.includes(Reflect.get(value, key));
  return [...keys.filter((key) => !repeatsHead(key)), ...["cause", "errors"].filter((key) => Object.hasOwn(value, key) && !isListed(key))];
}

class Printer {
  /** The objects being printed, outermost first. @type {object[]} */
  path = [];
  /** Those that hold themselves. @type {object[]} */
  circular = [];
  latestDepth = 0;

  /** @param {Options} options */
  constructor({ depth = 2, breakLength = 80, maxArrayLength = 100, compact = 3 }) {
    this.deepest = depth ?? Infinity;
    this.width = breakLength;
    this.mostItems = maxArrayLength ?? Infinity;
    this.levelsOnALine = compact === true ? Infinity : Number(compact);
  }

  get indent() {
    return 2 * this.path.length;
  }

  /** @param {string} text */
  indented(text) {
    return text.replaceAll("\n", `\n${" ".repeat(this.indent)}`);
  }

  /** @param {any} value @returns {string} */
  show(value) {
    if (typeof value === "string") return this.string(value);
    if (Object(value) !== value) return primitive(value);
    if (typeof value[CUSTOM] === "function" && value.constructor?.prototype !== value) {
      const depth = this.deepest - this.path.length;
      const custom = value[CUSTOM](depth, { depth, stylize: String }, inspect);
      if (custom !== value) return typeof custom === "string" ? this.indented(custom) : this.show(custom);
    }
    if (this.path.includes(value)) {
      if (!this.circular.includes(value)) this.circular.push(value);
      return `[Circular *${this.circular.indexOf(value) + 1}]`;
    }
    return this.object(value);
  }

  /** @param {string} whole */
  string(whole) {
    const text = whole.slice(0, LONGEST_STRING);
    const lines = text.length > Math.max(16, this.width - this.indent - 4) ? text.split(/(?<=\n)/) : [text];
    const rest = whole.length > text.length ? `... ${counted(whole.length - text.length, "more character")}` : "";
    return this.indented(lines.map(quoted).join(" +\n  ")) + rest;
  }

  /** @param {any} value */
  object(value) {
    const shape = shapeOf(value, primitive);
    const keys = keysOf(value, shape);
    const [open, close] = shape.isList ? "[]" : "{}";
    const head = shape.head && `${this.indented(shape.head)} `;
    if (keys.length === 0 && !shape.items?.(() => "", 1).length) return shape.standsAlone ? head.slice(0, -1) : head + open + close;
    const depth = this.path.length;
    if (depth > this.deepest) return `[${classOf(value) ?? "Object: null prototype"}]`;

    this.latestDepth = depth;
    this.path.push(value);
    const items = [...(shape.items?.((item) => this.show(item), this.mostItems) ?? []), ...keys.map((key) => this.property(value, key))];
    this.path.pop();

    const room = this.width - this.indent;
    let rows = items;
    if (shape.isList && items.length > 6 && this.levelsOnALine > 0) {
      const alignRight = items.every((_, index) => typeof value[index] === "number" || typeof value[index] === "bigint");
      rows = inColumns(items, { room, alignRight, hasTail: items.length > this.mostItems });
    }
    const mark = this.circular.includes(value) ? `<ref *${this.circular.indexOf(value) + 1}> ` : "";
    const mayJoin = rows === items && this.latestDepth - depth < this.levelsOnALine;
    return enclose(mark + head + open, rows, close, { indent: this.indent, room: room + Number(Boolean(mark || shape.standsAlone)), mayJoin });
  }

  /** @param {object} owner @param {string | symbol} key */
  property(owner, key) {
    const { value, get, set, enumerable } = Object.getOwnPropertyDescriptor(owner, key) ?? {};
    const name = typeof key === "symbol" || /^[a-zA-Z_]\w*$/.test(key) ? String(key) : quoted(key);
    const text = get || set ? `[${[get && "Getter", set && "Setter"].filter(Boolean).join("/")}]` : this.show(value);
    return `${enumerable ? name : `[${name}]`}: ${text}`;
  }
}

/** @param {unknown} value @param {Options | boolean} [options] @param {number | null} [depth] */
export function inspect(value, options, depth) {
  return new Printer(typeof options === "object" && options !== null ? options : { depth }).show(value);
}
inspect.custom = CUSTOM;
