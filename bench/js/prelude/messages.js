// MessageChannel and window.postMessage.
import { addHandlerProperty, deliveries, Event, EventTarget } from "./event_target.js";
import { host } from "./host.js";

/** Dispatches from a task of the loop's own, where each listener is followed by a checkpoint.
 * @param {object} target @param {Event} event @param {() => void} [done] */
export function fire(target, event, done) {
  const calls = [...deliveries(target, event), ...(done ? [done] : [])];
  const next = () => {
    calls.shift()?.();
    if (calls.length > 0) host.afterMicrotasks(next);
  };
  next();
}

const messageEvent = (/** @type {unknown} */ data) => Object.assign(new Event("message"), { data, ports: [] });

/** @type {WeakMap<object, MessagePort>} */
const otherEnds = new WeakMap();

class MessagePort extends EventTarget {
  /** What came before the port was started. @type {(() => void)[] | null} */
  #held = [];
  #isClosed = false;

  /** @param {unknown} message */
  postMessage(message) {
    const data = host.clone(message);
    const receiver = otherEnds.get(this);
    if (!receiver || this.#isClosed) return;
    const deliver = () => receiver.#isClosed || fire(receiver, messageEvent(data));
    if (receiver.#held) receiver.#held.push(deliver);
    else host.postMessage(deliver);
  }
  start() {
    for (const deliver of this.#held ?? []) host.postMessage(deliver);
    this.#held = null;
  }
  close() {
    this.#isClosed = true;
  }
}
addHandlerProperty(MessagePort.prototype, "message", { onSet: (port) => port.start() });

export class MessageChannel {
  port1 = new MessagePort();
  port2 = new MessagePort();

  constructor() {
    otherEnds.set(this.port1, this.port2).set(this.port2, this.port1);
  }
}

/** @param {unknown} message */
export function postToWindow(message) {
  const event = Object.assign(messageEvent(host.clone(message)), { source: globalThis });
  host.postMessage(() => fire(globalThis, event));
}
