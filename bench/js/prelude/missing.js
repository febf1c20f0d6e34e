// What a real runtime has and this one has not. Using it ends the run, because a program that caught
// the error would go on to print what no real runtime prints.
import { define, host } from "./host.js";

const words = (/** @type {string} */ text) => text.trim().split(/\s+/);

const EVERYWHERE = words(`Atomics Blob BroadcastChannel FinalizationRegistry FormData Headers
  PerformanceObserver ReadableStream Request Response SharedArrayBuffer TextDecoder TextEncoder TransformStream URL
  URLSearchParams WeakRef WebAssembly WebSocket WritableStream atob btoa crypto fetch navigator`);
const IN_NODE = words("Buffer MessageChannel");
const IN_BROWSERS = words(`EventSource FileReader HTMLElement Image IntersectionObserver ResizeObserver Worker
  XMLHttpRequest alert confirm getComputedStyle history indexedDB localStorage location prompt scheduler sessionStorage`);

/** The globals that tell which loop a program was written for. */
const OF_SOME_LOOPS = words(`AbortController AbortSignal Buffer Event EventTarget MutationObserver __dirname __filename
  addEventListener clearImmediate document exports global module performance postMessage process queueMicrotask
  requestAnimationFrame requestIdleCallback require self setImmediate structuredClone window`);

/** @param {string} what @returns {never} */
export function missing(what) {
  return host.fail(`${what} is not provided; docs/javascript.md lists what is`);
}

/** The object, but reading a property that it has not ends the run.
 * @template {object} T @param {string} name @param {T} object @returns {T} */
export function partial(name, object) {
  // Promises, JSON, bundlers and tests for a platform look for these on objects that rightly lack them.
  const probes = ["then", "toJSON", "__esModule", "default", "browser", "type"];
  const rest = new Proxy(Object.getPrototypeOf(object), {
    get: (known, key, self) =>
      typeof key === "symbol" || key in known || probes.includes(key) ? Reflect.get(known, key, self) : missing(`${name}.${key}`),
  });
  return Object.setPrototypeOf(object, rest);
}

/** Gives `typeof` something to find. Call it before the real globals are added. */
export function installStandIns() {
  for (const name of [...EVERYWHERE, ...(host.loop === "browser" ? IN_BROWSERS : IN_NODE)]) {
    const stop = () => (name === "MessageChannel" ? host.lack(name, 0) : missing(name));
    define(globalThis, { [name]: new Proxy(function () {}, { apply: stop, construct: stop, get: stop }) });
  }
}

/** For an error that nothing handles: ends the run if it only says that the program is for another loop.
 * @param {any} error */
export function stopIfForOtherLoop(error) {
  if (!(error instanceof ReferenceError || error instanceof TypeError)) return;
  const [, global, method] = /^(\w+) is not defined$|^(Promise\.\w+) is not a function$/.exec(error.message) ?? [];
  if (OF_SOME_LOOPS.includes(global) || (method && host.loop === "node-legacy")) {
    host.lack(global ?? method, Reflect.get(error, "lineNumber"));
  }
}
