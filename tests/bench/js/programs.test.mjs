// Whole programs, against what the real runtimes printed.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { traceFile } from "./trace.mjs";

const folder = (path) => fileURLToPath(new URL(path, import.meta.url));

function expectRun(file, loop, output, status = 0) {
  const run = traceFile(file, "--loop", loop);
  assert.deepEqual({ loop, output: run.stdout, status: run.status }, { loop, output, status }, run.stderr || undefined);
}

// Each ends with its output, in comments that open like `/* Prints on node, browser; status 0`.
for (const name of readdirSync(folder("programs"))) {
  test(name, () => {
    const file = join(folder("programs"), name);
    const recordings = [...readFileSync(file, "utf8").matchAll(/^\/\* Prints on (.+); status (\d+)\n([^]*?)^\*\/$/gm)];
    assert.notEqual(recordings.length, 0);
    for (const [, loops, status, output] of recordings) {
      for (const loop of loops.split(", ")) expectRun(file, loop, output, Number(status));
    }
  });
}

const puzzles = folder("../../../examples/puzzles");
for (const name of readdirSync(puzzles).filter((name) => name.endsWith(".json"))) {
  test(`the puzzle ${name} as JavaScript`, () => {
    const { expect } = JSON.parse(readFileSync(join(puzzles, name), "utf8"));
    for (const [loop, lines] of Object.entries(expect)) {
      expectRun(join(puzzles, name.replace(/json$/, "js")), loop, `${lines.join("\n")}\n`);
    }
  });
}
