// Stack traces in V8's form, with the program's own frames only.
import { define, host } from "./host.js";

const nativeStack = /** @type {() => string} */ (Object.getOwnPropertyDescriptor(Error.prototype, "stack")?.get);
const MOST_FRAMES = 10;

/** @param {any} error @param {Error} thrownAt */
function stackOf(error, thrownAt) {
  const frames = nativeStack.call(thrownAt).split("\n").flatMap((frame) => {
    const at = frame.indexOf(`@${host.nameInStacks}:`);
    if (at < 0 || frame.slice(0, at).includes("*")) return []; // A star marks an earlier callback's frame.
    const [name, place] = [frame.slice(0, at), host.file + frame.slice(frame.indexOf(":", at))];
    return /^[\w$]+$/.test(name) ? `\n    at ${name} (${place})` : `\n    at ${place}`;
  });
  return Error.prototype.toString.call(error) + frames.slice(0, MOST_FRAMES).join("");
}

export function installStacks() {
  Object.defineProperty(Error.prototype, "stack", {
    get() {
      return stackOf(this, this);
    },
    set(stack) {
      define(this, { stack });
    },
  });
  define(Error, { captureStackTrace: (/** @type {Error} */ error) => define(error, { stack: stackOf(error, new Error()) }) });
  // A full stack is a RangeError in V8.
  const overflow = Reflect.get(globalThis, "InternalError").prototype;
  define(Object.setPrototypeOf(overflow, RangeError.prototype), { name: "RangeError", constructor: RangeError });
  Reflect.deleteProperty(globalThis, "InternalError");
}
