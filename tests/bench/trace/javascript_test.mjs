// The output of --js, run as it is on whichever Node runs this test.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

const cases = new URL("../../ordering/cases/", import.meta.url);
const run = (executable, args, input) => execFileSync(executable, args, { input, encoding: "utf8" });

function printedByNode(text) {
  const program = run(process.env.TICKBENCH, ["trace", "-", "--js"], text);
  return run(process.execPath, ["--no-warnings"], program).split("\n").slice(0, -1);
}

// The others depend on the virtual clock, on I/O that ends at once, or on the version of Node.
for (const name of readdirSync(cases).filter((file) => /^(promise|await|async|close|tick-and)-/.test(file))) {
  test(name, () => {
    const text = readFileSync(fileURLToPath(new URL(name, cases)), "utf8");
    assert.deepEqual(printedByNode(text), JSON.parse(text).expect.node);
  });
}

test("text in a scenario never becomes code", () => {
  const text = "\"'`${1}\\ %s </script>\u2028throw 1; //";
  const main = [{ promise: text }, { resolve: text, value: text }, { then: [{ log: "{v}" }], on: `$${text}` }];
  assert.deepEqual(printedByNode(JSON.stringify({ title: `${text}\nthrow 2`, main })), [text]);
});

test("busy moves the real clock that {t} reads", () => {
  const [ms] = printedByNode(JSON.stringify({ main: [{ busy: 20 }, { log: "{t}" }] }));
  assert.ok(Number(ms) >= 20, ms);
});
