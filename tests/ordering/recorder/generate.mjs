// Seeded random scenarios. Each one ends, and has one right order on the loop it is made for.
import { createHash } from "node:crypto";

// A scenario draws its steps from a few families, so that the features it has meet each other often.
const NODE_FAMILIES = {
  timers: { setTimeout: 5, setInterval: 2, timerChain: 1 },
  phases: { setImmediate: 4, io: 2, close: 2 },
  ticks: { nextTick: 3, job: 2, queueMicrotask: 1 },
  promises: { chain: 4, async: 2, settle: 3, executor: 1, jobCounter: 1 },
  timerHandles: { setTimeout: 3, setInterval: 1, clearTimer: 2, refresh: 3, refTimer: 4 },
  immediateHandles: { setImmediate: 4, clearImmediate: 2, refImmediate: 2 },
  busy: { busy: 4 },
  throws: {},
};

// The standard leaves the choice between task sources open, so each of these has at most one.
// They also stay clear of the three places where Chromium departs from it (docs/ordering.md).
const JOBS = { ...NODE_FAMILIES.promises, job: 1, queueMicrotask: 2, mutate: 2 };
const BROWSER_FAMILIES = {
  jobs: JOBS,
  timers: { ...JOBS, setTimeout: 10, clearTimer: 2 },
  clamp: { setTimeout: 3, setInterval: 2, timerChain: 3, clearTimer: 1 },
  messages: { ...JOBS, postMessage: 10 },
  frames: { ...JOBS, requestAnimationFrame: 10, clearFrame: 2 },
};

const PROMISES = ["p1", "p2", "p3"];
const TIMERS = ["t1", "t2", "t3"];
const IMMEDIATES = ["m1", "m2", "m3"];
const FRAMES = ["f1", "f2"];

class Generator {
  #seed;
  #draws = 0;
  #serial = 0;

  constructor(seed, loop) {
    this.#seed = seed;
    this.loop = loop;
    const browser = loop === "browser";
    const families = browser ? BROWSER_FAMILIES : NODE_FAMILIES;
    const names = Object.keys(families);
    this.families = browser ? [this.pick(names)] : names.filter(() => this.chance(0.55));
    if (this.families.every((name) => name === "busy" || name === "throws")) this.families.push("timers");
    const weights = this.families.flatMap((name) => Object.entries(families[name]));
    this.makers = weights
      .filter(([maker]) => !(loop === "node-legacy" && maker === "queueMicrotask"))
      .flatMap(([maker, weight]) => Array(weight).fill(maker));
    this.throws = browser ? this.chance(0.5) : this.families.includes("throws");
    this.logsTime = !browser || this.families.includes("timers") || this.families.includes("clamp");
    this.delays = this.pick([[0, 1, 2], [1, 2, 3, 5], [0, 2, 5, 10], [3, 4], [-1, 0.5, 1, 4, 2 ** 31, 2 ** 32 + 2]]);
    if (loop !== "node-legacy" && this.chance(0.2)) this.delays.push(1.5, 2.9);
    // The standard lets a later, shorter timer pass one that is due with it, so these never tie.
    if (browser) this.delays = this.pick([[0, -1, 0.5, 2 ** 31], [5, 5.9, 2 ** 32 + 5]]);
    this.stepsLeft = this.between(8, 45);
  }

  random() {
    return createHash("md5").update(`${this.#seed}/${this.#draws++}`).digest().readUInt32LE() / 2 ** 32;
  }
  chance(probability) { return this.random() < probability; }
  between(least, most) { return least + Math.floor(this.random() * (most - least + 1)); }
  pick(choices) { return choices[this.between(0, choices.length - 1)]; }
  maybeNamed(names) { return this.chance(0.7) ? { name: this.pick(names) } : {}; }
  log(label) { return { log: `${label.replace("#", ++this.#serial)}${this.logsTime ? " @{t}" : ""}` }; }

  main() {
    const steps = this.makers.includes("chain") ? PROMISES.map((promise) => ({ promise })) : [];
    if (this.makers.includes("mutate")) steps.push({ observe: [this.log("observer#"), ...this.job({ depth: 4 })], name: "o" });
    while (this.stepsLeft > 0) steps.push(...this.step({ depth: 0 }));
    // Chromium's virtual time cannot record a throw from main.
    const mayThrow = this.throws && !(this.loop === "browser" && this.logsTime);
    return mayThrow && this.chance(0.15) ? [...steps, { throw: "main" }] : steps;
  }

  step(scope) {
    this.stepsLeft--;
    return [this[this.pick(this.makers)](scope)].flat();
  }

  steps(scope) {
    const steps = [];
    for (let left = scope.depth < 4 ? this.between(0, 3) : 0; left > 0 && this.stepsLeft > 0; left--) {
      steps.push(...this.step({ ...scope, depth: scope.depth + 1 }));
    }
    return steps;
  }

  body(label, scope, { returns = false } = {}) {
    const steps = [this.log(label), ...this.steps(scope)];
    if (this.throws && this.chance(0.25)) return [...steps, { throw: `e${++this.#serial}` }];
    return returns && this.chance(0.4) ? [...steps, { return: this.value() }] : steps;
  }

  value() {
    return this.chance(0.35) ? this.pick([null, "x"]) : this.promise();
  }

  promise() {
    const named = `$${this.pick(PROMISES)}`;
    const rejected = { rejected: `no${++this.#serial}` };
    return this.pick([named, named, { resolved: named }, { resolved: "y" }, { resolved: null }, rejected]);
  }

  // The rest make steps, under the names that the families use.

  nextTick(scope) { return { nextTick: this.body("tick#", scope) }; }
  queueMicrotask(scope) { return { queueMicrotask: this.body("microtask#", scope) }; }
  job(scope) { return [{ then: this.body("job#", scope) }]; }
  io(scope) { return { io: this.body("io#", scope) }; }
  close(scope) { return { close: this.body("close#", scope) }; }
  postMessage(scope) { return { postMessage: this.body("message#", scope) }; }
  busy() { return { busy: this.pick([1, 1, 2, 3, 6]) }; }
  mutate() { return { mutate: "o" }; }
  clearTimer() { return { clear: this.pick(TIMERS) }; }
  clearImmediate() { return { clear: this.pick(IMMEDIATES) }; }
  clearFrame() { return { clear: this.pick(FRAMES) }; }
  refTimer() { return { [this.pick(["ref", "unref", "unref"])]: this.pick(TIMERS) }; }
  refImmediate() { return { [this.pick(["ref", "unref", "unref"])]: this.pick(IMMEDIATES) }; }
  setImmediate(scope) { return { setImmediate: this.body("immediate#", scope), ...this.maybeNamed(IMMEDIATES) }; }

  requestAnimationFrame(scope) {
    return { requestAnimationFrame: this.body("frame#", scope), ...this.maybeNamed(FRAMES) };
  }

  setTimeout(scope) {
    const named = this.maybeNamed(TIMERS);
    const body = this.body("timeout#", { ...scope, revivable: scope.revivable || "name" in named });
    const apart = this.loop === "browser" && scope.depth === 0 && this.chance(0.4);
    return { setTimeout: body, ms: apart ? 200 * this.between(1, 4) : this.pick(this.delays), ...named };
  }

  setInterval(scope) {
    // Chromium queues the next run before the callback, which timers set in it would show.
    const body = this.body("interval#.{i}", this.loop === "browser" ? { depth: 4 } : { ...scope, depth: scope.depth + 1 });
    const times = this.between(1, this.loop === "browser" ? 9 : 3);
    return { setInterval: body, ms: this.pick(this.delays), times, ...this.maybeNamed(TIMERS) };
  }

  timerChain(scope) {
    const body = [this.log("link#.{i}"), { again: true }, ...this.steps({ ...scope, depth: scope.depth + (this.loop === "browser" ? 4 : 3) })];
    return { recurse: this.between(2, this.loop === "browser" ? 9 : 3), do: [{ setTimeout: body, ms: this.pick(this.delays) }] };
  }

  // A timeout could refresh itself for ever, unless its name then passes to another.
  refresh(scope) {
    const name = this.pick(TIMERS);
    const heir = { setTimeout: [this.log("heir#")], ms: this.pick(this.delays), name };
    return scope.revivable ? [{ refresh: name }, heir] : { refresh: name };
  }

  // Shows how many jobs everything else takes.
  jobCounter() { return { recurse: this.between(3, 8), do: [{ then: [this.log("count#.{i}"), { again: true }] }] }; }

  settle() {
    const name = this.pick(PROMISES);
    return this.chance(0.3) ? { reject: name, value: `r${++this.#serial}` } : { resolve: name, value: this.value() };
  }

  executor(scope) {
    return { promise: this.pick(PROMISES), do: [this.settle(), ...this.body("executor#", scope)] };
  }

  chain(scope) {
    const combinators = this.loop === "node-legacy" ? ["all", "race"] : ["all", "race", "any", "allSettled"];
    const steps = [];
    for (let left = this.between(1, 3); left > 0; left--) {
      const on = steps.length > 0 ? "^" : this.promise();
      const handler = (label) => this.body(label, scope, { returns: true });
      const inputs = () => [...Array.from({ length: this.between(0, 2) }, () => this.value()), on].slice(this.chance(0.15) ? 1 : 0);
      steps.push(this.pick([
        () => ({ [this.pick(combinators)]: inputs() }),
        () => ({ then: handler("then# {v}"), on }),
        () => ({ then: handler("then# {v}"), else: handler("else# {v}"), on }),
        () => ({ catch: handler("catch# {v}"), on }),
        () => ({ finally: handler("finally#"), on }),
      ])());
    }
    if (this.chance(0.15)) steps.at(-1).name = this.pick(PROMISES);
    return [...steps, ...this.outcome()];
  }

  async(scope) {
    const body = [this.log("async#")];
    for (let left = this.between(0, 2); left > 0; left--) {
      const guard = this.chance(0.4) ? { else: this.body("caught# {v}", scope) } : {};
      body.push({ await: this.value(), ...guard }, this.log("resumed# {v}"));
    }
    return [{ async: [...body, ...this.body("end#", scope, { returns: true })] }, ...this.outcome()];
  }

  outcome() {
    if (this.chance(this.loop === "browser" ? 0.1 : 0.5)) return [];
    return [{ then: [this.log("kept# {v}")], else: [this.log("broken# {v}")], on: "^" }];
  }
}

/** The scenario for this seed, number and loop: the same on every machine. */
export function generate(seed, number, loop) {
  const generator = new Generator(`${seed}/${number}/${loop}`, loop);
  const main = generator.main();
  const mayBeModule = loop === "node" || (loop === "browser" && !generator.logsTime);
  return {
    title: `fresh ${seed}/${number} for ${loop}: ${generator.families.join(" ")}`,
    ...(mayBeModule && generator.chance(0.1) ? { module: true } : {}),
    main,
  };
}

/** Whether a recording rests on a choice that the standard leaves open: rejection reports against other tasks. */
export function orderIsOpen(scenario, loop, lines) {
  const hasTasks = /"(setTimeout|setInterval|postMessage|requestAnimationFrame)":/.test(JSON.stringify(scenario.main));
  return loop === "browser" && hasTasks && lines.some((line) => line.startsWith("unhandled "));
}
