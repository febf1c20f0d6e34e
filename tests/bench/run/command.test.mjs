import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import test from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { sandbox } from "./sandbox.mjs";

const ROW = "next_tick_burst/tick.node.ring/1000";
const ONE_ROW = ["--filter", `^${ROW}$`];
const OWN = ["--quick", "--with", process.env.FAULTY_SUBJECTS];

test("list prints workload/subject/size, and --quick covers every workload and subject", (t) => {
  const { tickbench } = sandbox(t);
  const list = (...flags) =>
    tickbench("list", ...flags)
      .stdout.trim()
      .split("\n");
  const pairs = (names) => new Set(names.map((name) => name.replace(/\/\d+$/, "")));
  const names = list();
  for (const name of names) assert.match(name, /^\w+\/[\w.]+\/\d+$/);
  assert.deepEqual(pairs(list("--quick")), pairs(names));
  assert.deepEqual(list(...ONE_ROW), [ROW]);
  assert.ok(list("--wide").includes("next_tick_burst/tick.node.ring/10000000"));
});

test("--sizes replaces the sizes of each workload that can run at them", (t) => {
  const flags = ["--sizes", "7,0,7", "--filter", "^(request|timer_cancel|timer_clamp)/node/"];
  const list = sandbox(t).tickbench("list", ...flags, "--node", process.execPath);
  assert.deepEqual(
    list.stdout.trim().split("\n"),
    ["request/node/0", "request/node/7", "timer_cancel/node/7"],
  );
  const own = sandbox(t).tickbench("list", ...OWN, "--sizes", "7", "--filter", "own.sound");
  assert.equal(own.stdout, "next_tick_burst/own.sound/7\n");
});

test("a row built without optimisation says so, and is not ranked", (t) => {
  const { tickbench, saved } = sandbox(t);
  const filter = "^next_tick_burst/(own.sound|tick.node.ring)/";
  const run = tickbench("run", ...OWN, "--filter", filter, "--processes", "1");
  const { context, benchmarks } = saved();
  assert.match(context.built_faulty_subjects, /not optimised/);
  assert.equal(benchmarks.find((row) => row.name.includes("own.sound")).unoptimised, 1);
  assert.match(run.stdout, /not ranked/);
  assert.doesNotMatch(run.stdout, /\dx\b/);
});

test("run saves a row for each process, and says what built it", (t) => {
  const { tickbench, saved, file } = sandbox(t);
  const run = tickbench("run", ...ONE_ROW, "--processes", "3");
  assert.equal(run.status, 0, run.stderr);
  assert.match(run.stdout, /tick\.node\.ring/);
  const { context, benchmarks } = saved();
  assert.deepEqual(
    benchmarks.map((row) => [row.name, row.process, row.ops]),
    [0, 1, 2].map((identity) => [ROW, identity, 1000]),
  );
  for (const key of ["commit", "compiler", "build_type", "cpu", "poll_backend"]) {
    assert.ok(context[key], key);
  }
  assert.ok(!Object.values(context).includes(os.hostname()));
  assert.equal(context.executable, undefined);
  assert.deepEqual(fs.readdirSync(file("tmp")), []);
});

test("--out - prints the JSON and nothing else", (t) => {
  const run = sandbox(t).tickbench("run", ...ONE_ROW, "--processes", "1", "--out", "-");
  assert.equal(JSON.parse(run.stdout).benchmarks[0].name, ROW);
});

test("bad usage is refused, and the earlier result stays", (t) => {
  const { tickbench, file } = sandbox(t);
  fs.writeFileSync(file("tickbench-results.json"), "earlier");
  for (const [flags, cause] of [
    [["--filter", "no_such_row"], /no benchmark matches/],
    [["--filter", "("], /not a valid regular expression/],
    [["--out", "absent/out.json"], /absent/],
    [["--with", "absent"], /cannot list the benchmarks of absent/],
    [["--sizes", "-1"], /--sizes/],
    [["--sizes", "1,many"], /--sizes/],
    [["--processes", "0"], /--processes/],
    [["--timeout", "nan"], /--timeout/],
    [["--quick", "--wide"], /excludes/],
  ]) {
    const run = tickbench("run", ...flags);
    assert.equal(run.status, 2);
    assert.match(run.stderr, cause);
  }
  assert.equal(fs.readFileSync(file("tickbench-results.json"), "utf8"), "earlier");
});

test("a subject that goes wrong fails its own row and no other", (t) => {
  const { tickbench, saved } = sandbox(t);
  const run = tickbench("run", ...OWN, "--filter", "/own", "--processes", "1", "--timeout", "3");
  assert.equal(run.status, 1);
  const outcomes = saved().benchmarks.map((row) => [row.name.split("/")[1], row.error_message]);
  assert.deepEqual(Object.fromEntries(outcomes), {
    "own.sound": undefined,
    "own.loses": "tasks were lost, repeated or reordered",
    "own.reorders": "tasks were lost, repeated or reordered",
    "own.throws": "thrown on purpose",
    "own.crashes": "the process crashed (Killed)",
    "own.hangs": "the process did not finish in 3 s",
  });
});

test("an executable run by hand exits with 1 when a row fails", () => {
  const flags = ["--benchmark_filter=own.loses", "--benchmark_repetitions=3"];
  assert.equal(spawnSync(process.env.FAULTY_SUBJECTS, flags).status, 1);
});

test("a missing runtime is one skipped row", (t) => {
  const { tickbench, saved } = sandbox(t);
  assert.equal(tickbench("run", "--filter", "/bun/", "--bun", "./absent").status, 0);
  assert.deepEqual(
    saved().benchmarks.map((row) => row.skipped),
    [true],
  );
});

test("a runtime that keeps hanging is given up, and all its rows fail", (t) => {
  const { tickbench, saved, script } = sandbox(t);
  const flags = ["--filter", "^await/deno/", "--deno", script("deno", "sleep 100")];
  assert.equal(tickbench("run", ...flags, "--timeout", "1").status, 1);
  const messages = saved().benchmarks.map((row) => row.error_message);
  assert.equal(messages.filter((text) => /did not finish/.test(text)).length, 2);
  assert.equal(messages.filter((text) => /keeps hanging/.test(text)).length, 3);
});

/** Presses Ctrl-C in a run whose one row hangs after `finished` processes. */
async function interruptAfter({ options, script, file }, finished) {
  const result = '{"context":{},"benchmarks":[{"name":"await/bun/1000","real_time":1,"cpu_time":1,"time_unit":"ns"}]}';
  const bun = script(
    "bun",
    `echo >> started
     if [ $(wc -l < started) -gt ${finished} ]; then touch hanging; sleep 100; fi
     echo '${result}'`,
  );
  const flags = ["run", "--filter", "^await/bun/1000$", "--bun", bun];
  const run = spawn(process.env.TICKBENCH, flags, { ...options, stdio: "ignore" });
  const exited = once(run, "exit");
  while (run.exitCode === null && !fs.existsSync(file("hanging"))) await sleep(10);
  run.kill("SIGINT");
  assert.deepEqual(await exited, [130, null]);
  assert.deepEqual(fs.readdirSync(file("tmp")), []);
}

test("Ctrl-C keeps the finished rows", async (t) => {
  const box = sandbox(t);
  await interruptAfter(box, 2);
  assert.deepEqual(
    box.saved().benchmarks.map((row) => row.real_time),
    [1, 1],
  );
  assert.equal(box.saved().context.interrupted, "true");
});

test("Ctrl-C before any row leaves the earlier result", async (t) => {
  const box = sandbox(t);
  fs.writeFileSync(box.file("tickbench-results.json"), '"earlier"');
  await interruptAfter(box, 0);
  assert.equal(box.saved(), "earlier");
});

test("a closed standard input, repetitions from the environment and no TMPDIR cost no row", (t) => {
  const { options, saved } = sandbox(t);
  const line = `BENCHMARK_REPETITIONS=3 TMPDIR=absent "$0" run --processes 1 "$@" <&-`;
  const run = spawnSync("sh", ["-c", line, process.env.TICKBENCH, ...ONE_ROW], options);
  assert.equal(run.status, 0, run.stderr);
  assert.ok(saved().benchmarks[0].real_time > 0);
});

test("the runtimes' rows survive a long or odd TMPDIR", (t) => {
  for (const name of ["x".repeat(150), "a#b?c%20 \\"]) {
    const { options, file, saved } = sandbox(t);
    fs.mkdirSync(file(name));
    const flags = ["--quick", "--processes", "1", "--filter", "^microtask_burst/(node|chromium)/"];
    const env = { ...options.env, TMPDIR: file(name) };
    const run = spawnSync(process.env.TICKBENCH, ["run", ...flags], { ...options, env });
    assert.equal(run.status, 0, run.stdout);
    assert.ok(saved().benchmarks.some((row) => row.real_time > 0));
    assert.deepEqual(fs.readdirSync(file(name)), []);
  }
});

for (const [command, flagsFor] of Object.entries({
  run: (program) => ["--filter", "^await/bun/1000$", "--bun", program],
  compare: (program) => [program, program],
})) {
  test(`no process and no folder outlives a ${command} whose whole group is killed`, async (t) => {
    const { options, script, file } = sandbox(t);
    const program = script(
      "program",
      `case $1 in --benchmark_list_tests*) echo a; exit;; esac
       (setsid sleep 100 & echo $! $$ > draft); mv draft started; sleep 100`,
    );
    const settings = { ...options, stdio: "ignore", detached: true };
    const run = spawn(process.env.TICKBENCH, [command, ...flagsFor(program)], settings);
    while (run.exitCode === null && !fs.existsSync(file("started"))) await sleep(10);
    const processes = fs.readFileSync(file("started"), "utf8").trim().split(" ");
    const leftovers = () => [
      ...processes.filter((id) => fs.existsSync(`/proc/${id}`)),
      ...fs.readdirSync(file("tmp")),
    ];
    assert.equal(leftovers().length, 3);
    process.kill(-run.pid, "SIGKILL");
    for (let tries = 0; tries < 1000 && leftovers().length > 0; ++tries) await sleep(10);
    assert.deepEqual(leftovers(), []);
  });
}
