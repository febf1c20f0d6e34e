// Node's `process`, and the ways in which it ends.
import { requireCallback } from "./arguments.js";
import { hrtime } from "./clocks.js";
import { EventEmitter } from "./emitter.js";
import { host, isLegacy } from "./host.js";
import { inspect } from "./inspect.js";
import { missing, partial, stopIfForOtherLoop } from "./missing.js";

const VERSION = isLegacy ? "10.22.0" : "26.10.0";

/** @param {Function} callback @param {unknown[]} values */
function nextTick(callback, ...values) {
  requireCallback(callback);
  if (!process._exiting) host.nextTick(() => callback(...values));
}

/** @param {string} name @param {boolean} isError */
const stream = (name, isError) => partial(`process.${name}`, {
  isTTY: false,
  /** @param {unknown} text @param {unknown[]} rest */
  write(text, ...rest) {
    host.write(String(text), isError);
    const done = rest.at(-1);
    if (typeof done === "function") nextTick(done);
    return true;
  },
});

/** @param {string | Error} warning @param {string | {type?: string}} [type] */
function emitWarning(warning, type) {
  const name = (typeof type === "object" ? type.type : type) ?? "Warning";
  const error = warning instanceof Error ? warning : Object.assign(new Error(warning), { name });
  nextTick(() => {
    host.write(`(node) ${error.name}: ${error.message}\n`, true);
    process.emit("warning", error);
  });
}

/** Only the pipe with which `trace --js` reaches the close phase. @param {string} name */
function binding(name) {
  if (name !== "pipe_wrap") missing(`process.binding(${inspect(name)})`);
  return { Pipe: class { close = host.close; } };
}

/** @type {any} */
export const process = partial("process", Object.assign(Object.create(EventEmitter.prototype), {
  version: `v${VERSION}`,
  versions: { node: VERSION },
  platform: "linux",
  pid: 1,
  argv: ["node", host.file],
  env: {},
  exitCode: undefined,
  _exiting: false,
  stdout: stream("stdout", false),
  stderr: stream("stderr", true),
  hrtime,
  uptime: () => host.now() / 1000,
  nextTick,
  emitWarning,
  binding,
  /** @param {number} [code] */
  exit(code) {
    if (code !== undefined) process.exitCode = code;
    announceExit();
    exitNow();
  },
  [Symbol.toStringTag]: "process",
}));

export function announceExit() {
  if (process._exiting) return;
  process._exiting = true;
  process.emit("exit", Number(process.exitCode ?? 0));
}

export const exitNow = () => host.exit(Number(process.exitCode ?? 0));

/** @param {unknown} error */
const printFatal = (error) => host.write(`Uncaught ${typeof error === "string" ? error : inspect(error)}\n`, true);

/** Hands the error to the program's listeners, or else ends the process. @param {unknown} error */
export function reportUncaught(error, origin = "uncaughtException") {
  const details = isLegacy ? [error] : [error, origin];
  try {
    if (!isLegacy) process.emit("uncaughtExceptionMonitor", ...details);
    if (process.emit("uncaughtException", ...details)) return;
  } catch (second) {
    printFatal(second);
    host.exit(7);
  }
  stopIfForOtherLoop(error);
  process.exitCode = 1;
  try {
    announceExit();
  } finally {
    printFatal(error);
    exitNow();
  }
}
