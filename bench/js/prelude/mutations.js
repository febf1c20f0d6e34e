// MutationObserver, with just enough of a document to give it something to watch.
import { Event, EventTarget } from "./event_target.js";
import { host } from "./host.js";
import { partial } from "./missing.js";

/** @typedef {{type: string, target: object, attributeName: string | null}} Change */

/** @type {WeakMap<object, Map<MutationObserver, (change: Change) => void>>} */
const watchers = new WeakMap();

/** @param {object} target @param {string} type @param {string | null} attributeName */
function changed(target, type, attributeName = null) {
  for (const note of watchers.get(target)?.values() ?? []) note({ type, target, attributeName });
}

export class MutationObserver {
  /** @type {Change[]} */
  #changes = [];
  /** @type {Set<object>} */
  #targets = new Set();
  #ticket;

  /** @param {Function} callback */
  constructor(callback) {
    this.#ticket = host.observe(() => this.#changes.length > 0 && callback.call(this, this.takeRecords(), this));
  }
  /** @param {object} target @param {Record<string, any>} options */
  observe(target, options) {
    this.#targets.add(target);
    watchers.set(target, (watchers.get(target) ?? new Map()).set(this, (/** @type {Change} */ change) => {
      const filter = change.attributeName === null ? undefined : options.attributeFilter;
      if (!(filter ? filter.includes(change.attributeName) : options[change.type])) return;
      this.#changes.push(change);
      host.mutate(this.#ticket);
    }));
  }
  takeRecords() {
    return this.#changes.splice(0);
  }
  disconnect() {
    for (const target of this.#targets) watchers.get(target)?.delete(this);
    this.#changes = [];
  }
}

class Text extends EventTarget {
  #data = "";

  get data() {
    return this.#data;
  }
  set data(data) {
    this.#data = String(data);
    changed(this, "characterData");
  }
  get textContent() {
    return this.data;
  }
  set textContent(data) {
    this.data = data;
  }
  /** @param {string} more */
  appendData(more) {
    this.data += more;
  }
}

class Element extends EventTarget {
  #attributes = new Map();
  #text = "";

  get textContent() {
    return this.#text;
  }
  set textContent(text) {
    this.#text = String(text);
    changed(this, "childList");
  }
  /** @param {string} name */
  getAttribute(name) {
    return this.#attributes.get(name) ?? null;
  }
  /** @param {string} name @param {unknown} value */
  setAttribute(name, value) {
    this.#attributes.set(name, String(value));
    changed(this, "attributes", name);
  }
  click() {
    this.dispatchEvent(new Event("click"));
  }
}

const createElement = () => partial("Element", new Element());

export const document = partial("document", {
  body: createElement(),
  createElement,
  createTextNode: (/** @type {string} */ data) => partial("Text", Object.assign(new Text(), { data })),
});
