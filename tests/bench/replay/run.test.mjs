import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";
import { sandbox } from "../run/sandbox.mjs";

const QUICK = ["--quick", "--native-only", "--processes", "1"];

/** A main script, `rounds` of four callbacks, and a timer after a long wait. */
function recorded(t, out, rounds) {
  const box = sandbox(t);
  const source = `let left = ${rounds}, timeout;
    const idle = setTimeout(() => {}, 5000);
    (function round() {
      clearTimeout(timeout);
      if (left-- === 0) return setTimeout(() => clearTimeout(idle), 200);
      timeout = setTimeout(() => {}, 30000);
      idle.refresh();
      clearImmediate(setImmediate(() => {}));
      process.nextTick(() => Promise.resolve().then(() => queueMicrotask(() => setImmediate(round))));
    })();`;
  assert.equal(box.tickbench("record", "--out", out, "--", process.execPath, "-e", source).status, 0);
  return box;
}

for (const rounds of [0, 50, 10_000]) {
  test(`${rounds} rounds play on every subject that plays the shipped recordings`, (t) => {
    const { tickbench, saved } = recorded(t, "app.v2.replay", rounds);
    const run = tickbench("run", ...QUICK, "--replay", "app.v2.replay", "--filter", "replay_app");
    assert.equal(run.status, 0, run.stdout + run.stderr);
    const rows = saved().benchmarks.filter((row) => !row.skipped);
    assert.deepEqual(
      rows.map((row) => row.name.replace("replay_app.v2/", "replay_express/")),
      tickbench("list", "--filter", "replay_express").stdout.trim().split("\n"),
    );
    for (const { name, ops, label = "", work_ns, scheduler_share } of rows) {
      assert.equal(ops, 4 * rounds + 2);
      assert.ok(work_ns > 0 && scheduler_share > 0 && scheduler_share < 1, name);
      assert.equal(label.includes("no promises"), rounds > 0 && !name.includes("/tick."), name);
    }
  });
}

test("an odd file name stays text, through to report and compare", (t) => {
  const odd = '=<b>"é|(\\ $x\n';
  const { tickbench, saved, file } = recorded(t, `${odd}.replay`, 5);
  fs.copyFileSync(file(`${odd}.replay`), file("express.replay"));
  const files = ["--replay", `${odd}.replay`, "--replay", "express.replay"];
  const run = tickbench("run", ...QUICK, ...files, "--filter", "replay_(=.*|express)/tick.node.ring");
  assert.equal(run.status, 0, run.stdout + run.stderr);
  const shown = 'replay_=<b>"é|(\\ $x\\n';
  assert.deepEqual(
    saved().benchmarks.map(({ name, ops }) => [name, ops]),
    ["replay_express", shown].map((workload) => [`${workload}/tick.node.ring/1`, 22]),
  );
  const results = "tickbench-results.json";
  assert.ok(tickbench("report", results).stdout.includes(shown));
  assert.equal(tickbench("compare", results, results).status, 0);
});

test("a bad recording stops the run before it starts", (t) => {
  const { tickbench, file } = recorded(t, "app.replay", 5);
  const whole = fs.readFileSync(file("app.replay"));
  fs.writeFileSync(file("cut.replay"), whole.subarray(0, -1));
  fs.writeFileSync(file("tmp/app.other"), whole);
  for (const [flags, message] of [
    [["cut.replay"], /cut.replay: truncated after \d+ bytes/],
    [["absent"], /cannot read absent: No such file/],
    [["tmp"], /tmp: not a regular file/],
    [["app.replay", "--replay", "tmp/app.other"], /would both be replay_app/],
    [["app.replay", "--out", "app.replay"], /is also an input/],
  ]) {
    const { status, stderr } = tickbench("run", ...QUICK, "--replay", ...flags);
    assert.match(stderr, message);
    assert.equal(status, 2);
  }
  assert.deepEqual(fs.readFileSync(file("app.replay")), whole);
});
