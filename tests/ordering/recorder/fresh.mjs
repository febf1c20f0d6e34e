#!/usr/bin/env node
// Generates scenarios, runs each on the real runtime and on our loop with every queue, and
// shrinks each disagreement to a small recorded case.
import fs from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { format } from "./format.mjs";
import { generate, orderIsOpen } from "./generate.mjs";
import { LOOPS, parseCount, parseLoops, record, runProgram, trace } from "./runtimes.mjs";
import { shrink } from "./shrink.mjs";

const USAGE = `Usage: fresh.mjs [--seed N] [--count 200] [--loops ${LOOPS}] [--out build/fresh]
  --seed   the same seed gives the same scenarios (default: a new one, which is printed)
  --count  scenarios to compare on each loop
  --out    folder for the recordings (LOOP-SEED.jsonl) and for each shrunk disagreement
Set NODE26 and NODE10 to those executables. Exit status: 0 all agree, 1 some do not, 2 an error.`;

const SHRINK_SECONDS = 15;

/** The scenario with the real runtime's lines, or null if they are not the only right ones. */
async function recorded(scenario, loop, runs) {
  const lines = await record(scenario, loop, runs);
  if (lines === undefined) throw new Error(`${scenario.title}: the ${loop} loop lacks one of its ops`);
  return lines && !orderIsOpen(scenario, loop, lines) ? { ...scenario, expect: { [loop]: lines } } : null;
}

const agrees = (scenario) => trace(scenario, "--check", "--queue", "all").status === 0;

async function smallestDisagreement(scenario, loop) {
  const small = await shrink(scenario, async (candidate) => {
    // A cut can leave a scenario that is invalid or never ends.
    if (trace(candidate, "--loop", loop).status === 2) return false;
    const result = await recorded(candidate, loop, 1).catch(() => null);
    return result !== null && !agrees(result);
  }, SHRINK_SECONDS);
  return (await recorded(small, loop, 3)) ?? scenario;
}

async function compare(loop, seed, count, folder) {
  const recordings = path.join(folder, `${loop}-${seed}.jsonl`);
  fs.writeFileSync(recordings, "");
  let agreed = 0, disagreed = 0, setAside = 0;
  for (let number = 1; agreed + disagreed < count; number++) {
    let scenario = await recorded(generate(seed, number, loop), loop, 1);
    const agreedAtOnce = scenario !== null && agrees(scenario);
    // A real runtime can be disturbed by the machine, so a disagreement has to repeat.
    if (scenario && !agreedAtOnce) scenario = await recorded(scenario, loop, 3);
    if (!scenario) {
      if (++setAside > 10 + number / 2) throw new Error(`the ${loop} runtime gives no usable recordings`);
      continue;
    }
    fs.appendFileSync(recordings, JSON.stringify(scenario) + "\n");
    if (agreedAtOnce || agrees(scenario)) {
      agreed++;
    } else {
      disagreed++;
      const file = path.join(folder, `${loop}-${seed}-${number}.json`);
      fs.writeFileSync(file, format(await smallestDisagreement(scenario, loop)));
      console.log(`${loop} disagrees: ${file}`);
      process.exitCode = 1;
    }
    if ((agreed + disagreed) % 100 === 0) console.error(`${loop}: ${agreed + disagreed} of ${count}`);
  }
  console.log(`${loop}, seed ${seed}: ${agreed} agree, ${disagreed} disagree, ${setAside} set aside (no one order, or no end)`);
}

await runProgram(async () => {
  const { values: options } = parseArgs({
    options: {
      seed: { type: "string", default: String(1 + (Date.now() % 1e8)) },
      count: { type: "string", default: "200" },
      loops: { type: "string", default: LOOPS.join() },
      out: { type: "string", default: "build/fresh" },
      help: { type: "boolean" },
    },
  });
  if (options.help) return console.log(USAGE);
  const seed = parseCount("seed", options.seed);
  const count = parseCount("count", options.count);
  const loops = parseLoops(options.loops);
  // Find a missing runtime now, not after the other loops have had their minutes.
  for (const loop of loops) {
    if (!(await record({ title: "an empty scenario", main: [] }, loop, 1))) throw new Error(`cannot record ${loop}`);
  }
  fs.mkdirSync(options.out, { recursive: true });
  for (const loop of loops) await compare(loop, seed, count, options.out);
});
