// Node's `util`.
import { requireType } from "./arguments.js";
import { format } from "./format.js";
import { inspect } from "./inspect.js";
import { partial } from "./missing.js";

/** @param {any} original */
export function promisify(original) {
  requireType(original, "function", "original");
  return original[promisify.custom] ??
    /** @this {unknown} @param {unknown[]} values */
    function (...values) {
      return new Promise((resolve, reject) => {
        original.call(this, ...values, (/** @type {unknown} */ error, /** @type {unknown} */ value) => (error ? reject(error) : resolve(value)));
      });
    };
}
promisify.custom = Symbol.for("nodejs.util.promisify.custom");

/** @param {Function} child @param {Function} parent */
const inherits = (child, parent) => void Object.setPrototypeOf(child.prototype, parent.prototype);

export const util = partial("util", { format, inherits, inspect, promisify });
