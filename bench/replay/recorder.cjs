// Preloaded by `tickbench record`. Writes the records of docs/replay.md, all but the last.
// It handles no signal, which would change how the program dies: it writes promptly instead.
"use strict";
const { AsyncResource, createHook, executionAsyncResource } = require("node:async_hooks");
const { openSync, renameSync, truncateSync, writeSync } = require("node:fs");
const { performance } = require("node:perf_hooks");
const { clearImmediate, clearTimeout, setImmediate, setTimeout } = require("node:timers");
const { promiseHooks } = require("node:v8");
const { isMainThread } = require("node:worker_threads");

const HEADER = "tickbench-replay 1\n";
const [SCRIPT, TICK, MICROTASK, JOB, IMMEDIATE, TIMER, IO] = [1, 2, 3, 4, 5, 6, 7];
const [TURN, SET, REFRESH, CLEAR, EXPIRE, REPEAT, CLEAR_IMMEDIATE] = [8, 9, 10, 11, 12, 13, 14];
/** The recorder's own callbacks. */
const HIDDEN = 0;
const KINDS = new Map([
  ["TickObject", TICK],
  ["Microtask", MICROTASK],
  ["Immediate", IMMEDIATE],
  ["Timeout", TIMER],
]);
const LAUNCHERS =
  /\/(npm|npx|yarn|yarnpkg|pnpm|pnpx|corepack|cross-env|nodemon|tsx)(-cli|-[\d.]+)?(\.[cm]?js)?$/;

const now = performance.now.bind(performance);

/** What is known of a resource or a promise. */
class Note {
  /** @param {number} kind @param {number} parent The callback that last scheduled it. */
  constructor(kind, parent) {
    this.kind = kind;
    this.parent = parent;
    /** A timer's slot while it is live. */
    this.slot = -1;
    /** @type {Note | undefined} The promise that this one waits for. */
    this.source = undefined;
    this.destroyed = false;
  }
}

/** Keeps a note in a private field of any object, where the program cannot see it. */
class Noted extends class {
  /** @param {object} target */
  constructor(target) {
    return target;
  }
} {
  #note = new Note(IO, 0);

  /** @param {object} target */
  static of(target) {
    return (#note in target ? target : new Noted(target)).#note;
  }
}

class Output {
  #bytes = new Uint8Array(1 << 16);
  #used = 0;
  #nextWrite = -Infinity;
  #path;
  #file;

  /** The last program to start takes the file, as in `tsc && node app.js`. @param {string} path */
  constructor(path) {
    const own = `${path}.${process.pid}`;
    this.#path = path;
    this.#file = openSync(own, "w");
    writeSync(this.#file, HEADER);
    renameSync(own, path);
  }

  /** @param {number} number */
  put(number) {
    if (this.#used > this.#bytes.length - 8) this.flush();
    for (; number >= 128; number = Math.floor(number / 128)) {
      this.#bytes[this.#used++] = 128 + (number % 128);
    }
    this.#bytes[this.#used++] = number;
  }

  /** Allows a write a millisecond, and saves up to a thousand. @param {number} time */
  flushIfAffordable(time) {
    if (time < this.#nextWrite) return false;
    this.#nextWrite = Math.max(this.#nextWrite, time - 1000) + 1;
    this.flush();
    return true;
  }

  flush() {
    try {
      for (let done = 0; this.#file >= 0 && done < this.#used; ) {
        done += writeSync(this.#file, this.#bytes, done, this.#used - done);
      }
    } catch {
      this.#giveUp();
    }
    this.#used = 0;
  }

  /** The program goes on, and an empty file tells the command. */
  #giveUp() {
    this.#file = -1;
    try {
      truncateSync(this.#path);
    } catch {
      // The command has gone, and its folder with it.
    }
  }
}

/** @param {Output} output */
function record(output) {
  /** The callback that is running or ran last. The main script is 0. */
  let current = 0;
  /** @type {{kind: number, parent: number} | undefined} */
  let running = { kind: SCRIPT, parent: 0 };
  /** When it started, moved on by the time that the hooks have taken since. */
  let started = 0;
  /** Callbacks that another calls directly are part of it. */
  let depth = 0;
  let hiding = false;
  let turnIsOpen = false;
  let flushIsDue = false;
  let slots = 0;
  /** @type {number[]} */
  const freeSlots = [];

  /** @template T @param {() => T} schedule */
  function hidden(schedule) {
    hiding = true;
    const result = schedule();
    hiding = false;
    return result;
  }

  /** @template {unknown[]} A @param {(...args: A) => void} hook @returns {(...args: A) => void} */
  const untimed =
    (hook) =>
    (...args) => {
      const entered = now();
      hook(...args);
      started += now() - entered;
    };

  function finishCallback() {
    if (!running) return;
    const time = now();
    output.put(running.kind);
    output.put(current - running.parent);
    output.put(Math.max(0, Math.round((time - started) * 1e6)));
    running = undefined;
    if (output.flushIfAffordable(time) || flushIsDue) return;
    flushIsDue = true;
    hidden(() => setTimeout(flushLate, 3).unref());
  }

  function flushLate() {
    flushIsDue = false;
    output.flush();
  }

  /** An immediate that keeps nothing awake shows where the loop's turn ends. */
  function openTurn() {
    turnIsOpen = true;
    output.put(TURN);
    hidden(() => setImmediate(() => (turnIsOpen = false)).unref());
  }

  /** @param {Note} note @param {any} timer */
  function setTimer(note, timer) {
    note.slot = freeSlots.pop() ?? slots++;
    changeTimer(note, SET);
    output.put(Math.trunc(timer._idleTimeout));
  }

  /** @param {Note} note @param {number} change */
  function changeTimer(note, change) {
    if (note.slot < 0) return;
    output.put(change);
    output.put(note.slot);
    note.parent = current;
    if (change !== CLEAR && change !== EXPIRE) return;
    freeSlots.push(note.slot);
    note.slot = -1;
  }

  /** @type {symbol[] | undefined} */
  let promiseIds;

  /** @param {number} _id @param {string} type @param {number} _trigger @param {object} resource */
  function init(_id, type, _trigger, resource) {
    if (type === "PROMISE") {
      // async_hooks adds these, and console.log would print them.
      promiseIds ??= Object.getOwnPropertySymbols(resource);
      for (const id of promiseIds) Reflect.defineProperty(resource, id, { enumerable: false });
      return;
    }
    const note = Noted.of(resource);
    note.kind = hiding ? HIDDEN : (KINDS.get(type) ?? IO);
    note.parent = current;
    if (note.kind === TIMER && note.slot < 0 && "_idleTimeout" in resource) setTimer(note, resource);
  }

  function before() {
    if (depth++ > 0) return;
    const resource = /** @type {any} */ (executionAsyncResource() ?? {});
    const note = Noted.of(resource);
    if (note.kind === IO && running && resource instanceof AsyncResource) return;
    finishCallback();
    if (note.kind === HIDDEN) return;
    // A job is queued by `then` or by the settling of its source, whichever comes last.
    running = { kind: note.kind, parent: Math.max(note.parent, note.source?.parent ?? 0) };
    note.source = undefined;
    ++current;
    if (note.kind >= TIMER && !turnIsOpen) openTurn();
    changeTimer(note, resource._repeat ? REPEAT : EXPIRE);
    started = now();
  }

  function after() {
    if (depth > 0 && --depth === 0 && running?.kind !== SCRIPT) finishCallback();
  }

  /**
   * The destroy hook comes too late to tell who cleared a timer; Node sets this flag at once.
   * @param {object} prototype @param {(note: Note) => void} onDestroyed
   */
  function watchClearing(prototype, onDestroyed) {
    const report = untimed(onDestroyed);
    Object.defineProperty(prototype, "_destroyed", {
      configurable: true,
      get() {
        return Noted.of(this).destroyed;
      },
      set(destroyed) {
        const note = Noted.of(this);
        note.destroyed = destroyed;
        if (destroyed) report(note);
      },
    });
  }

  /** No hook reports a refresh. @param {NodeJS.Timeout} prototype */
  function watchRefreshing(prototype) {
    const original = prototype.refresh;
    const report = untimed((/** @type {any} */ timer) => {
      const note = Noted.of(timer);
      if (note.slot >= 0) changeTimer(note, REFRESH);
      else if (note.kind === TIMER && timer._idleTimeout >= 0) setTimer(note, timer);
    });
    prototype.refresh = function refresh() {
      report(this);
      return original.call(this);
    };
  }

  const timeout = setTimeout(() => {}, 1);
  const immediate = setImmediate(() => {});
  clearTimeout(timeout);
  clearImmediate(immediate);
  watchRefreshing(Object.getPrototypeOf(timeout));
  watchClearing(Object.getPrototypeOf(timeout), (note) => changeTimer(note, CLEAR));
  watchClearing(Object.getPrototypeOf(immediate), (note) => {
    // Between callbacks, the flag means that the immediate is about to run.
    if (running && note.kind === IMMEDIATE) output.put(CLEAR_IMMEDIATE);
  });
  promiseHooks.createHook({
    init: untimed((promise, source) => {
      const note = Noted.of(promise);
      note.kind = JOB;
      note.parent = current;
      note.source = source && Noted.of(source);
    }),
    settled: untimed((promise) => {
      const note = Noted.of(promise);
      note.parent = current;
      note.source = undefined;
    }),
  });
  createHook({ init: untimed(init), before, after }).enable();
  hidden(() => process.nextTick(() => {})); // Ends the main script.
  process.on("exit", () => {
    finishCallback();
    output.flush();
  });
  started = now();
}

/** Whether this process only starts the one that the user means. */
function isLauncher() {
  return (
    LAUNCHERS.test(process.argv[1] ?? "") ||
    process.execArgv.some((flag) => /^--(test$|watch$|watch-path)/.test(flag))
  );
}

const { env } = process;
if (isMainThread && env.TICKBENCH_PRELOAD && !isLauncher()) {
  // The program and its children get the environment that they would have had.
  if (env.NODE_OPTIONS === env.TICKBENCH_PRELOAD) delete env.NODE_OPTIONS;
  else env.NODE_OPTIONS &&= env.NODE_OPTIONS.replace(`${env.TICKBENCH_PRELOAD} `, "");
  delete env.TICKBENCH_PRELOAD;
  record(new Output(`${__dirname}/records`));
}
