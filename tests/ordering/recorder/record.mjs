#!/usr/bin/env node
// Runs scenario files on the real runtimes and writes what they print into `expect`.
import fs from "node:fs";
import { isDeepStrictEqual as same, parseArgs } from "node:util";
import { format } from "./format.mjs";
import { LOOPS, parseCount, parseLoops, record, runProgram } from "./runtimes.mjs";

const USAGE = `Usage: record.mjs [--check] [--runs 3] [--loops ${LOOPS}] FILE.json|FILE.jsonl ...
  --check  compare with the stored "expect" and write nothing`;

await runProgram(async () => {
  const { values: options, positionals: files } = parseArgs({
    allowPositionals: true,
    options: {
      check: { type: "boolean" },
      runs: { type: "string", default: "3" },
      loops: { type: "string", default: LOOPS.join() },
      help: { type: "boolean" },
    },
  });
  if (options.help) return console.log(USAGE);
  if (files.length === 0) throw new Error(USAGE);
  const loops = parseLoops(options.loops);
  const runs = parseCount("runs", options.runs);

  for (const file of files) {
    const many = file.endsWith(".jsonl");
    const text = new TextDecoder().decode(fs.readFileSync(file));
    const scenarios = (many ? text.trim().split("\n") : [text]).map((json) => JSON.parse(json));
    for (const scenario of scenarios) {
      const expect = (scenario.expect ??= {});
      for (const loop of loops) {
        const lines = await record(scenario, loop, runs);
        if (lines === null || (options.check && !same(lines, expect[loop]))) {
          console.log(`${lines === null ? "UNSTABLE" : "DIFFERS"} ${loop} ${many ? scenario.title : file}`);
          process.exitCode = 1;
        }
        if (lines) expect[loop] = lines;
        else delete expect[loop];
      }
    }
    if (options.check) continue;
    fs.writeFileSync(file, scenarios.map((scenario) => (many ? JSON.stringify(scenario) + "\n" : format(scenario))).join(""));
  }
});
