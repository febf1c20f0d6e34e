// Node's errors for bad arguments.
import { inspect } from "./inspect.js";

/** @param {ErrorConstructor} Kind @param {string} code @param {string} message */
export const codedError = (Kind, code, message) => Object.assign(new Kind(message), { code });

/** @param {string} name @param {string} wanted @param {any} value */
export function wrongType(name, wanted, value) {
  const received = value == null ? value
    : typeof value === "object" ? `an instance of ${value.constructor?.name}`
    : `type ${typeof value} (${inspect(value)})`;
  const role = name.includes(".") ? "property" : "argument";
  return codedError(TypeError, "ERR_INVALID_ARG_TYPE", `The "${name}" ${role} must be ${wanted}. Received ${received}`);
}

/** @param {unknown} value @param {string} type @param {string} name */
export function requireType(value, type, name) {
  if (typeof value !== type || value === null) throw wrongType(name, `of type ${type}`, value);
}

/** @param {unknown} value */
export const requireCallback = (value) => requireType(value, "function", "callback");
