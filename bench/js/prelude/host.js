// The native functions of natives.cpp. The program never sees them.

/**
 * @typedef {{ readonly ticket: unique symbol }} Ticket Names a callback that the loop holds.
 * @typedef {(callback: () => void) => void} Queue
 *
 * @typedef {object} Host
 * @property {"node" | "node-legacy" | "browser"} loop
 * @property {string} file
 * @property {string} source
 * @property {string} nameInStacks
 * @property {boolean} isModule
 * @property {Queue} nextTick
 * @property {Queue} queueMicrotask
 * @property {Queue} afterMicrotasks
 * @property {Queue} io
 * @property {Queue} close
 * @property {Queue} postMessage
 * @property {(callback: () => void, ms: number) => Ticket} setTimeout
 * @property {(callback: () => void, ms: number) => Ticket} setInterval
 * @property {(callback: () => void) => Ticket} setImmediate
 * @property {(callback: () => void) => Ticket} observe
 * @property {(callback: (ms: number) => void) => Ticket} requestAnimationFrame
 * @property {(callback: (endMs: number, didTimeout: boolean) => void, ms: number) => Ticket} requestIdleCallback
 * @property {(ticket: Ticket) => void} clear
 * @property {(ticket: Ticket) => void} ref
 * @property {(ticket: Ticket) => void} unref
 * @property {(ticket: Ticket) => void} mutate
 * @property {(ticket: Ticket, callback: () => void, wasUnreferenced: boolean) => boolean} refresh
 * @property {() => number} now Virtual ms. Reading it over and over moves it on.
 * @property {(text: string, isError: boolean) => void} write
 * @property {(self?: unknown, ...parameters: unknown[]) => any} runProgram Of a module, gives a promise.
 * @property {(value: object) => ["pending" | "fulfilled" | "rejected", unknown] | undefined} promiseState
 * @property {<T>(value: T) => T} clone
 * @property {(status: number) => never} exit
 * @property {(cause: string) => never} fail Ends the run. No `catch` or `finally` sees it.
 * @property {(what: string, line: number) => never} lack The same, for what only other loops have.
 * @property {Hooks} hooks
 *
 * @typedef {object} Hooks What session.cpp and program.cpp call.
 * @property {() => void} main
 * @property {() => void} beforeExit Each time the loop has run out of work.
 * @property {() => void} exit
 * @property {(error: unknown) => void} uncaught
 * @property {(promise: Promise<unknown>, isHandled: boolean) => void} rejection
 * @property {(specifier: string) => string} moduleSource
 * @property {(specifier: string | undefined, meta: object) => void} importMeta
 */

/** @type {Host} */
export const host = Reflect.get(globalThis, "host");
Reflect.deleteProperty(globalThis, "host");

export const isLegacy = host.loop === "node-legacy";

/** Adds properties as built-in ones are: hidden from `for in`. @param {object} target @param {object} members */
export function define(target, members) {
  for (const key of Reflect.ownKeys(members)) {
    Object.defineProperty(target, key, { value: Reflect.get(members, key), writable: true, configurable: true });
  }
}
