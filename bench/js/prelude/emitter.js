// Node's EventEmitter.
import { codedError, requireType } from "./arguments.js";
import { inspect } from "./inspect.js";

/** @typedef {string | symbol} Name @typedef {Function & {listener?: Function}} Listener */

/** Outside the objects, so that one made without the constructor works too. @type {WeakMap<object, Map<Name, Listener[]>>} */
const tables = new WeakMap();

/** @param {object} emitter */
function tableOf(emitter) {
  const table = tables.get(emitter) ?? new Map();
  tables.set(emitter, table);
  return table;
}

/** Never changed in place: an emit goes on with the list that it began with. @param {object} emitter @param {Name} name @returns {Listener[]} */
const listOf = (emitter, name) => tableOf(emitter).get(name) ?? [];

/** @param {{once?: boolean, first?: boolean}} how */
const adder = ({ once, first }) =>
  /** @this {any} @param {Name} name @param {Function} listener */
  function (name, listener) {
    requireType(listener, "function", "listener");
    this.emit("newListener", name, listener);
    let hasRun = false;
    const runOnce = (/** @type {unknown[]} */ ...values) => {
      if (hasRun) return undefined;
      hasRun = true;
      this.off(name, runOnce);
      return Reflect.apply(listener, this, values);
    };
    const entry = once ? Object.assign(runOnce, { listener }) : listener;
    tableOf(this).set(name, first ? [entry, ...listOf(this, name)] : [...listOf(this, name), entry]);
    return this;
  };

/** @this {any} @param {Name} name @param {Function} listener */
function off(name, listener) {
  const list = listOf(this, name);
  const found = list.findLastIndex((entry) => entry === listener || entry.listener === listener);
  if (found < 0) return this;
  if (list.length === 1) tableOf(this).delete(name);
  else tableOf(this).set(name, list.toSpliced(found, 1));
  this.emit("removeListener", name, list[found].listener ?? listener);
  return this;
}

/** A plain function, since older programs call it on an object of their own. */
export function EventEmitter() {}

Object.assign(EventEmitter.prototype, {
  on: adder({}),
  addListener: adder({}),
  once: adder({ once: true }),
  prependListener: adder({ first: true }),
  prependOnceListener: adder({ once: true, first: true }),
  off,
  removeListener: off,
  /** @param {Name} name @param {unknown[]} values */
  emit(name, ...values) {
    const list = listOf(this, name);
    if (list.length === 0 && name === "error") {
      if (values[0] instanceof Error) throw values[0];
      throw codedError(Error, "ERR_UNHANDLED_ERROR", `Unhandled error. (${inspect(values[0])})`);
    }
    for (const listener of list) Reflect.apply(listener, this, values);
    return list.length > 0;
  },
  /** @param {Name} [name] */
  removeAllListeners(name) {
    if (name === undefined) tableOf(this).clear();
    else tableOf(this).delete(name);
    return this;
  },
  /** @param {Name} name */
  listeners(name) {
    return listOf(this, name).map((entry) => entry.listener ?? entry);
  },
  /** @param {Name} name */
  listenerCount(name) {
    return listOf(this, name).length;
  },
  eventNames() {
    return [...tableOf(this).keys()];
  },
  setMaxListeners() {
    return this;
  },
});

EventEmitter.EventEmitter = EventEmitter;

/** @param {any} emitter @param {Name} name */
EventEmitter.once = async (emitter, name) =>
  new Promise((resolve, reject) => {
    const onEvent = (/** @type {unknown[]} */ ...values) => {
      emitter.off("error", onError);
      resolve(values);
    };
    const onError = (/** @type {unknown} */ error) => {
      emitter.off(name, onEvent);
      reject(error);
    };
    emitter.once(name, onEvent);
    if (name !== "error") emitter.once("error", onError);
  });
