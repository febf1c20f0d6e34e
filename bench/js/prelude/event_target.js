// The DOM's events, without a tree for them to travel through.

/** @typedef {{listener: any, once: boolean}} Registration */

/** @type {WeakMap<object, Map<string, Registration[]>>} */
const tables = new WeakMap();
/** @type {WeakSet<object>} */
const stopped = new WeakSet();

/** Each runtime has its own way with a listener's error. @type {{report: (error: unknown) => void}} */
export const listenerErrors = { report() {} };

/** @param {object} target @param {string} type */
function listOf(target = globalThis, type) {
  const table = tables.get(target) ?? new Map();
  if (!table.has(type)) tables.set(target, table.set(type, []));
  return /** @type {Registration[]} */ (table.get(type));
}

export class Event {
  /** @type {unknown} */
  target = null;
  defaultPrevented = false;

  /** @param {string} type */
  constructor(type, { cancelable = false } = {}) {
    this.type = type;
    this.cancelable = cancelable;
  }
  preventDefault() {
    this.defaultPrevented = this.cancelable;
  }
  stopPropagation() {}
  stopImmediatePropagation() {
    stopped.add(this);
  }
}

export class CustomEvent extends Event {
  /** @param {string} type @param {{detail?: unknown, cancelable?: boolean}} options */
  constructor(type, options = {}) {
    super(type, options);
    this.detail = options.detail ?? null;
  }
}

/** @param {object} target @param {string} type @param {unknown} listener */
function remove(target, type, listener) {
  const list = listOf(target, type);
  const found = list.findIndex((entry) => entry.listener === listener);
  if (found >= 0) list.splice(found, 1);
}

/** A call for each of the target's listeners. @param {object} target @param {Event} event */
export function deliveries(target, event) {
  const list = listOf(Object.assign(event, { target, currentTarget: target }).target, event.type);
  return list.map((entry) => () => {
    if (stopped.has(event) || !list.includes(entry)) return;
    if (entry.once) remove(target, event.type, entry.listener);
    try {
      if (typeof entry.listener === "function") Reflect.apply(entry.listener, target, [event]);
      else entry.listener.handleEvent(event);
    } catch (error) {
      listenerErrors.report(error);
    }
  });
}

export class EventTarget {
  /** @param {string} type @param {unknown} listener @param {any} [options] */
  addEventListener(type, listener, options) {
    const list = listOf(this, type);
    if (!listener || options?.signal?.aborted || list.some((entry) => entry.listener === listener)) return;
    list.push({ listener, once: Boolean(options?.once) });
    options?.signal?.addEventListener("abort", () => remove(this, type, listener));
  }
  /** @param {string} type @param {unknown} listener */
  removeEventListener(type, listener) {
    remove(this, type, listener);
  }
  /** @param {Event} event */
  dispatchEvent(event) {
    for (const deliver of deliveries(this ?? globalThis, event)) deliver();
    return !event.defaultPrevented;
  }
}

/** Adds a property such as `onmessage`, whose listener takes its place in line when it is first set.
 * @param {object} owner @param {string} type
 * @param {{call?: (handler: Function, event: any) => void, onSet?: (target: any) => void}} how */
export function addHandlerProperty(owner, type, { call = (handler, event) => handler.call(event.target, event), onSet } = {}) {
  const handlers = new WeakMap();
  const listener = (/** @type {any} */ event) => {
    if (handlers.get(event.target)) call(handlers.get(event.target), event);
  };
  Object.defineProperty(owner, `on${type}`, {
    configurable: true,
    get() {
      return handlers.get(this) ?? null;
    },
    set(handler) {
      handlers.set(this, typeof handler === "function" ? handler : null);
      this.addEventListener(type, listener);
      onSet?.(this);
    },
  });
}
