// What each kind of object looks like when printed, apart from its named properties.
import { host } from "./host.js";

/**
 * @typedef {object} Shape
 * @property {string} head What stands before the braces.
 * @property {boolean} [standsAlone] Whether empty braces are left out.
 * @property {boolean} [isList] Whether it has square brackets, and its indices are no properties.
 * @property {(show: (value: unknown) => string, most: number) => string[]} [items]
 */

/** @param {number} count @param {string} thing */
export const counted = (count, thing) => `${count} ${thing}${count === 1 ? "" : "s"}`;

/** Null for an object without a prototype. @param {object} value @returns {string | null} */
export function classOf(value) {
  for (let link = value; link !== null; link = Object.getPrototypeOf(link)) {
    const kind = Object.getOwnPropertyDescriptor(link, "constructor")?.value;
    if (typeof kind === "function" && kind.name && Object.prototype.isPrototypeOf.call(kind.prototype ?? {}, value)) return kind.name;
  }
  return Object.getPrototypeOf(value) === null ? null : "Object <[Object: null prototype] {}>";
}

/** Whether it truly is one, which its prototype does not prove. @param {unknown} value @param {Function} kind @param {string} member */
function isA(value, kind, member) {
  if (!(value instanceof kind)) return false;
  try {
    const { get, value: method } = Object.getOwnPropertyDescriptor(kind.prototype, member) ?? {};
    (get ?? method).call(value);
    return true;
  } catch {
    return false;
  }
}

/** @param {any} list @returns {NonNullable<Shape["items"]>} */
const elementsOf = (list) => (show, most) => {
  const items = [];
  let index = 0;
  for (let present; index < list.length && items.length < most; ) {
    if (Object.hasOwn(list, index)) {
      items.push(show(list[index++]));
    } else {
      present ??= Object.keys(list).map(Number);
      const next = present.find((key) => key > index) ?? list.length;
      items.push(`<${counted(next - index, "empty item")}>`);
      index = next;
    }
  }
  return index < list.length ? [...items, `... ${counted(list.length - index, "more item")}`] : items;
};

/** @param {Function} value @param {string | null} kind */
function functionHead(value, kind) {
  if (!/^class\b[^(]*?[{\s]/.test(Function.prototype.toString.call(value))) {
    return `[${kind ?? "Function"}${value.name ? `: ${value.name}` : " (anonymous)"}]`;
  }
  const parent = Object.getPrototypeOf(value)?.name;
  return `[class ${value.name || "(anonymous)"}${parent ? ` extends ${parent}` : ""}]`;
}

/** @param {Error} error @param {string} kind */
function errorHead(error, kind) {
  let stack = String(error.stack || Error.prototype.toString.call(error));
  const name = String(error.name);
  if (kind.endsWith("Error") && name.endsWith("Error") && stack.startsWith(name) && !name.includes(kind)) {
    stack = (kind.includes(name) ? kind : `${kind} [${name}]`) + stack.slice(name.length);
  }
  return stack.includes("\n    at ") ? stack : `[${stack}]`;
}

/** @param {any} value @param {(value: unknown) => string} showPrimitive @returns {Shape} */
export function shapeOf(value, showPrimitive) {
  const kind = classOf(value);
  const tag = Object.prototype.propertyIsEnumerable.call(value, Symbol.toStringTag) ? "" : value[Symbol.toStringTag];
  const named = (size = "") =>
    (kind === null ? `[Object${size}: null prototype]` : kind + size) + (typeof tag === "string" && tag && tag !== kind ? ` [${tag}]` : "");
  const alone = (/** @type {string} */ head) => ({ head, standsAlone: true });

  if (Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value)) {
    return { head: kind === "Array" ? "" : named(`(${value.length})`), isList: true, items: elementsOf(value) };
  }
  if (typeof value === "function") return alone(functionHead(value, kind));
  if (value instanceof Error) return alone(errorHead(value, kind ?? "Error"));
  if (isA(value, Date, "getTime")) return alone(Number.isNaN(value.getTime()) ? "Invalid Date" : value.toISOString());
  if (isA(value, RegExp, "source")) return alone(String(value));
  if (isA(value, Set, "size")) return { head: named(`(${value.size})`), items: elementsOf([...value]) };
  if (isA(value, Map, "size")) {
    const entries = elementsOf([...value]);
    return {
      head: named(`(${value.size})`),
      items: (show, most) => entries((entry) => /** @type {unknown[]} */ (entry).map((part) => show(part)).join(" => "), most),
    };
  }
  if (value instanceof WeakMap || value instanceof WeakSet || /^(Map|Set) Iterator$/.test(typeof tag === "string" ? tag : "")) {
    return { head: kind === "Object" || kind === "Iterator" ? `[${tag}]` : named(), items: () => ["<items unknown>"] };
  }
  if (isA(value, ArrayBuffer, "byteLength")) {
    const bytes = [...new Uint8Array(value).subarray(0, 100)].map((byte) => byte.toString(16).padStart(2, "0"));
    if (value.byteLength > bytes.length) bytes.push(`... ${counted(value.byteLength - bytes.length, "more byte")}`);
    return { head: named(), items: () => [`[Uint8Contents]: <${bytes.join(" ")}>`, `[byteLength]: ${value.byteLength}`] };
  }
  const box = [Number, String, Boolean, Symbol, BigInt].find((primitive) => isA(value, primitive, "valueOf"));
  if (box) return alone(`[${box.name}: ${showPrimitive(value.valueOf())}]`);
  const [state, result] = host.promiseState(value) ?? [];
  if (state === "pending") return { head: named(), items: () => ["<pending>"] };
  if (state) return { head: named(), items: (show) => [(state === "rejected" ? "<rejected> " : "") + show(result)] };
  if (Object.prototype.toString.call(value) === "[object Arguments]") return { head: "[Arguments]" };
  if (tag === "Generator" || tag === "AsyncGenerator" || tag === "Array Iterator") return { head: `Object [${tag}]` };
  return { head: named() === "Object" ? "" : named() };
}
