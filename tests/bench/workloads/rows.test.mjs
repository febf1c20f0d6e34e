// Which rows there are, and what they say of themselves.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import test from "node:test";
import * as constants from "../../../bench/peers/js/constants.mjs";
import { randomNumbers, randomOrder } from "../../../bench/peers/js/harness.mjs";

const { OUR_SUBJECTS, ODD_SUBJECTS, PRINT_SHARED } = process.env;
const options = { encoding: "utf8", env: { ...process.env, TICKBENCH_SIZES: "quick" } };

/** Each row's name, as [workload, subject, size]. */
const listed = (program) =>
  execFileSync(program, ["--benchmark_list_tests"], options)
    .trim()
    .split("\n")
    .map((name) => name.split("/"));
const distinct = (rows, part) => [...new Set(rows.map((row) => row[part]))].sort();

function measure(filter, launcher = []) {
  const flags = [`--benchmark_filter=${filter}`, "--benchmark_format=json"];
  const [program, ...rest] = [...launcher, ODD_SUBJECTS, ...flags, "--benchmark_min_time=0.001"];
  const { status, stdout } = spawnSync(program, rest, options);
  return { status, rows: JSON.parse(stdout).benchmarks };
}

test("C++ and JavaScript share their constants and random inputs", () => {
  assert.deepEqual(JSON.parse(execFileSync(PRINT_SHARED, options)), {
    constants: { ...constants },
    numbers: [...randomNumbers(10_000, constants.DELAY_SPREAD_MS)],
    order: [...randomOrder(10_000)],
  });
});

test("add_subject leaves out only the workloads whose calls a subject lacks", () => {
  const own = distinct(listed(ODD_SUBJECTS), 0);
  assert.deepEqual(
    distinct(listed(OUR_SUBJECTS), 0).filter((workload) => !own.includes(workload)),
    ["input_latency_frames", "message_burst", "message_chain", "timer_lateness_frames"],
  );
});

test("the manual has every workload", () => {
  const manual = fs.readFileSync(new URL("../../../docs/benchmarks.md", import.meta.url), "utf8");
  assert.deepEqual(
    distinct(listed(OUR_SUBJECTS), 0).filter((workload) => !manual.includes(`\`${workload}\``)),
    [],
  );
});

test("a choice has rows only where a workload goes through it", () => {
  const rows = listed(OUR_SUBJECTS);
  assert.equal(new Set(rows.map(String)).size, rows.length);
  for (const [subjects, workloads] of [
    [/^tick\.(node|legacy|browser)\.(?!ring)/, /^(request$|(next_tick|task|microtask|immediate|message|memory|replay)_)/],
    [/^tick\.jobs\./, /^(replay_|then_|await|promise_(reject|handlers|\w+_pending)$)/],
    [/^tick\.timers\.heap$/, /^(replay_|timer_|memory_timer$)/],
    [/^tick\.timers\.wheel$/, /^(replay_|timer_|memory_timer$)/],
    [/^tick\.inbox\./, /^(post|ping_pong)/],
    [/^tick\.delay\./, /^timer_clamp$/],
  ]) {
    const found = distinct(
      rows.filter(([, subject]) => subjects.test(subject)),
      0,
    );
    assert.notDeepEqual(found, [], String(subjects));
    for (const workload of found) assert.match(workload, workloads, String(subjects));
  }
});

test("a timer of ours that fires early fails its row", () => {
  const { status, rows } = measure("^timer_lateness/own.early/1$");
  assert.equal(status, 1);
  assert.match(rows[0].error_message, /^\d+ timers fired early$/);
});

test("another scheduler's early timers are counted", () => {
  const { status, rows } = measure("^timer_lateness/own.admitted/1$");
  assert.equal(status, 0);
  assert.ok(rows[0].early > 0);
});

test("on one core, every row that starts a thread says so", () => {
  const core = /Cpus_allowed_list:\s*(\d+)/.exec(fs.readFileSync("/proc/self/status", "utf8"))[1];
  const filter = "^(post|ping_pong|input_latency|next_tick_latency)[a-z_]*/own.(loop|admitted)/";
  const { rows } = measure(filter, ["taskset", "-c", core]);
  assert.equal(rows.length, 11);
  for (const { name, label } of rows) {
    const weaker = name.includes("admitted") ? "weaker: on purpose; " : "";
    const threads = name.startsWith("next_tick") ? "" : "more threads than cores; ";
    assert.equal(label, `${weaker}${threads}built without optimisation, so not ranked`, name);
  }
});

test("a spaced row's figure has the scheduler's time in it, and not the work", () => {
  const [row] = measure("^timer_spaced/own.slow/10000$").rows;
  assert.ok(row.scheduler_ns >= 4_000);
  assert.ok(row.scheduler_ns <= row.real_time / row.ops - 10_000);
});

test("a subject that does not hold its producer back fails post_bounded", () => {
  const [row] = measure("^post_bounded/own.unbounded/").rows;
  assert.equal(row.error_message, "the producer was not held back");
});

test("a row says what it used", () => {
  const [row] = measure("^echo/own.loop/100$").rows;
  assert.ok(row.switches_per_op >= 0 && row.faults_per_op >= 0);
  assert.ok((row.syscalls_per_op ?? Infinity) >= 4, "two sends and two reads");
  assert.notEqual(row.cycles_per_op, 0);
});

const jemalloc = /\S+libjemalloc\.so\.2$/m.exec(spawnSync("/sbin/ldconfig", ["-p"], options).stdout)?.[0];
test("allocations are counted beside jemalloc", { skip: !jemalloc }, (t) => {
  const filter = "^promise_all/own.loop/";
  const [usual] = measure(filter).rows;
  if (usual.allocs_per_op === undefined) return t.skip("the sanitizer owns the heap");
  const [row] = measure(filter, ["env", `LD_PRELOAD=${jemalloc}`]).rows;
  assert.ok(row.allocs_per_op >= 1 / row.ops);
});
