// Makes SpiderMonkey's promises take the jobs that those of each runtime take.
import { define, isLegacy } from "./host.js";

const { then } = Promise.prototype;
const { any } = Promise;

export function installPromises() {
  // Where a call's value is ignored, SpiderMonkey makes no promise for it, and so never adopts a
  // thenable that the handler returns. Here the value is always used.
  define(Promise.prototype, {
    /** @this {Promise<unknown>} @param {any} onFulfilled @param {any} onRejected */
    then(onFulfilled, onRejected) {
      return then.call(this, onFulfilled, onRejected);
    },
    /** @this {Promise<unknown>} @param {any} onRejected */
    catch(onRejected) {
      return this.then(undefined, onRejected);
    },
  });
  if (isLegacy) installNode10();
  else installRecent();
}

function installNode10() {
  for (const name of ["any", "allSettled", "withResolvers"]) Reflect.deleteProperty(Promise, name);
  // Rule L10: `await` takes its short cut only for a promise whose constructor is the real Promise.
  const lookAlike = new Proxy(Promise, {});
  define(Promise.prototype, { constructor: lookAlike });
  define(globalThis, { Promise: lookAlike });
}

/** Stands in for a promise class, to give the error of `any` V8's words without a job more.
 * @param {PromiseConstructor} Kind */
function rewording(Kind) {
  /** @param {(resolve: Function, reject: Function) => void} executor */
  function Reworded(executor) {
    return new Kind((resolve, reject) => executor(resolve, (/** @type {unknown} */ error) => {
      if (error instanceof AggregateError) error.message = "All promises were rejected";
      reject(error);
    }));
  }
  return Object.assign(Reworded, { resolve: Kind.resolve.bind(Kind) });
}

function installRecent() {
  define(Promise, {
    /** @this {PromiseConstructor} @param {Iterable<unknown>} inputs */
    any(inputs) {
      return any.call(rewording(this), inputs);
    },
    /** @this {PromiseConstructor} */
    withResolvers() {
      let resolve, reject;
      const promise = new this((...settlers) => ([resolve, reject] = settlers));
      return { promise, resolve, reject };
    },
    /** @this {PromiseConstructor} @param {Function} action @param {unknown[]} values */
    try(action, ...values) {
      return new this((resolve) => resolve(action(...values)));
    },
  });
}
