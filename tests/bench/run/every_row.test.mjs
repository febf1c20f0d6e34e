import assert from "node:assert/strict";
import test from "node:test";
import { sandbox } from "./sandbox.mjs";

// Runtimes that are not on PATH are skipped rows.
test("every workload passes its check on every subject", (t) => {
  const { tickbench, saved } = sandbox(t);
  const flags = ["--quick", "--node", process.execPath];
  const run = tickbench("run", ...flags, "--processes", "1", "--timeout", "120");
  const rows = saved().benchmarks.filter((row) => !row.skipped);
  assert.deepEqual(
    rows.filter((row) => row.error_occurred),
    [],
  );
  assert.equal(run.status, 0);
  const listed = tickbench("list", ...flags)
    .stdout.trim()
    .split("\n");
  assert.deepEqual(
    rows.map((row) => row.name),
    listed,
  );

  // Lower bounds only, which hold however slow the machine is.
  const clamp = (policy) => rows.find(({ name }) => name === `timer_clamp/tick.delay.${policy}/20`);
  assert.ok(clamp("node").level_1_ns >= 1e6);
  assert.ok(clamp("flat").level_1_ns >= 4e6);
  assert.ok(clamp("html").level_7_ns >= 4e6);
});
