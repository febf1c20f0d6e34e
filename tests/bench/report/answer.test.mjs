// The answer, histories and compare's choices, through the command.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { rows, tail } from "./rows.mjs";

const cwd = mkdtempSync(join(tmpdir(), "tickbench-answer-"));
after(() => rmSync(cwd, { recursive: true }));
const tickbench = (...args) => spawnSync(process.env.TICKBENCH, args, { cwd, encoding: "utf8" });

let files = 0;
function file(benchmarks, context = {}) {
  writeFileSync(join(cwd, `${++files}.json`), JSON.stringify({ context, benchmarks }));
  return `${files}.json`;
}
const timed = (times) => Object.entries(times).flatMap(([name, time]) => rows(name, time));
const answer = (benchmarks) => tickbench("report", file(benchmarks), "--answer").stdout.replace(/ +/g, " ");

/** Speaks Google Benchmark's flags. `time` is shell text. */
function program(name, benchmarks, time) {
  const row = (one) => `{\\"name\\": \\"${one}\\", \\"real_time\\": $(name=${one}; echo ${time})}`;
  const text = `#!/bin/sh
for flag; do case $flag in
  --benchmark_list_tests*) printf '%s\\n' ${benchmarks.join(" ")};;
  --benchmark_out=*) echo "{\\"benchmarks\\": [${benchmarks.map(row)}]}" >"\${flag#*=}";;
esac; done`;
  writeFileSync(join(cwd, name), text, { mode: 0o700 });
  return `./${name}`;
}

test("a difference inside the noise is level, and a noisy row is not ranked", () => {
  const ours = rows("post/tick.node.ring/1", 10);
  assert.match(answer([...ours, ...rows("post/libuv/1", 10.3)]), /default \(pick\) 10.1 ns level/);
  const wild = [5, 9, 30, 200, 400].map((real_time, process) => ({ name: "post/libuv/1", process, real_time }));
  assert.match(answer([...ours, ...wild]), /too noisy to rank/);
});

test("latencies one step of the clock apart are level", () => {
  const against = (theirs) =>
    answer([
      ...rows("immediate_latency/tick.node.ring/1", 1, { p50_ns: 20, clock_ns: 20 }),
      ...rows("immediate_latency/libuv/1", 1, { p50_ns: theirs, clock_ns: 20 }),
    ]);
  assert.match(against(30), /20.0 ns level/);
  assert.match(against(40), /20.0 ns 2.00x faster/);
});

test("a pick never changes the loop, and can be a user's own", () => {
  const ours = timed({ "post/tick.node.ring/1": 10, "post/tick.legacy.ring/1": 2, "post/libuv/1": 20 });
  assert.match(answer(ours), /default \(pick\)/);
  const text = answer([...ours, ...timed({ "post/mine/1": 5, "post/mine.queue/1": 1 })]);
  assert.match(text, /mine \(pick\) 5.05 ns 4.00x faster/);
  assert.match(text, /best peer 20.2 ns libuv/);
});

test("JavaScript is context, and never the best peer", () => {
  const text = answer(
    timed({
      "then_chain/tick.node.ring/1": 5,
      "then_chain/bun/1": 50,
      "next_tick_burst/tick.node.ring/1": 2,
      "next_tick_burst/bun/1": 3,
      "next_tick_burst/asio/1": 8,
    }),
  );
  assert.match(text, /JS, as context 50.5 ns bun/);
  assert.match(text, /best peer 8.08 ns asio/);
  assert.match(text, /JS, as context 3.03 ns bun/);
});

test("the worst losses are of every kind and at any size", () => {
  const pair = (row, ours, theirs) => [
    ...rows(row.replace("*", "tick.node.ring"), ...ours),
    ...rows(row.replace("*", "libuv"), ...theirs),
  ];
  const text = answer([
    ...["a", "b", "c", "d"].flatMap((name) => pair(`${name}/*/1`, [90], [1])),
    ...pair("post_latency/*/10000", [1, tail(10)], [1, tail(20)]),
    ...pair("post_latency/*/7", [1, { ...tail(10), p99_ns: 1240 }], [1, tail(10)]),
    ...pair("memory_task/*/5", [1, { bytes_per_op: 48 }], [1, { bytes_per_op: 24 }]),
  ]);
  assert.match(text, /worst losses, of 6/);
  assert.match(text, /post_latency\/7 p99 .* 31.0x slower/);
  assert.match(text, /memory_task\/5 .* 2.00x larger/);
});

test("sentences say what the clamp costs, where queues tie and how programs fared", () => {
  const text = answer([
    ...rows("timer_clamp/tick.delay.html/2", 1, { level_1_ns: 50, level_2_ns: 4e6, timers_per_s: 250 }),
    ...[0, 30, 100, 300].flatMap((work) =>
      timed({ [`task_work/tick.node.ring/${work}`]: work + 2, [`task_work/tick.node.deque/${work}`]: work + 9 }),
    ),
    ...rows("replay_app/tick.node.ring/1", 10, { scheduler_share: 0.02 }),
    ...rows("replay_app/libuv/1", 30),
  ]).replaceAll("\n", " ");
  assert.match(text, /clamp holds .* to 250 a second from nesting level 2/);
  assert.match(text, /stops mattering once a task takes 103 ns/);
  assert.match(text, /app 3.00x faster than libuv \(2.00%\)/);
});

test("a workload is explained, with its counters", () => {
  const { stdout } = tickbench("report", file(rows("post/tick.node.ring/1", 5, { syscalls_per_op: 0.25 })));
  assert.match(stdout.replaceAll("\n", " "), /The size is the threads that post\. .*lower is better/);
  assert.match(stdout, /system calls\n.* 0\.25/);
});

test("a history marks confirmed steps only, under the runs' labels", () => {
  const runs = [10, 10.1, 20, 20].map((time, i) =>
    file([...rows("steps", time), { name: "once", real_time: time }], { label: `v${i}` }),
  );
  const { stdout } = tickbench("report", ...runs);
  assert.match(stdout, /^steps +▄▄██ .* worse in v2 \+98\.0%$/m);
  assert.match(stdout, /^once +▄▄██ .* ns$/m);
});

test("compare judges one subject against another, by whole names", () => {
  const run = file(timed({ "w/libevent/1": 99, "w/libev/1": 10, "w/mine/1": 20, "x/mine/1": 1 }));
  const { stdout, status } = tickbench("compare", run, "--subjects", "libev", "mine");
  assert.match(stdout, /From libev to mine\nRegression: 1 slower\./);
  assert.match(stdout, /w\/\*\/1 .*\+100\.0%/);
  assert.equal(status, 1);
  assert.match(tickbench("compare", run, "--subjects", "libev", "nobody").stderr, /'nobody'/);

  const both = program("both", ["a/old", "a/new"], "$([ $name = a/old ] && echo 10 || echo 30)");
  assert.match(tickbench("compare", "--subjects", "old", "new", both).stdout, /\+200\.0%.*slower/);
});

test("compare judges by the chosen metric, in the chosen direction", () => {
  const sides = [file(rows("a", 10, { cpu_time: 5, hits: 4 })), file(rows("a", 10, { cpu_time: 9, hits: 8 }))];
  const status = (metric) => tickbench("compare", ...sides, "--metric", metric).status;
  assert.deepEqual(["time", "cpu_time", "hits", "hits:higher", "misses"].map(status), [0, 1, 1, 0, 2]);
  assert.match(tickbench("report", ...sides, "--metric", "hits").stdout, /^a +4\.00.* 8\.00.*\+100\.0%/m);
});

test("arguments reach both executables as they were typed", () => {
  const [before, after] = ["10", "$2"].map((time, i) => program(`takes${i}`, ["a"], `$([ "$1" = "[x, y]" ] && echo ${time})`));
  const { stdout } = tickbench("compare", before, after, "--label", "was", "--label", "is", "--", "[x, y]", "15");
  assert.match(stdout, /From was to is\n.*\+50\.0%/s);
  assert.match(tickbench("compare", before, after, "--", "--benchmark_filter=a").stderr, /--filter/);
});

test("--with adds a user's executables to two builds", () => {
  const own = ["10", "30"].map((time) => program(`own${time}`, ["w/mine/1"], time));
  const build = process.env.TICKBENCH;
  const { stdout } = tickbench("compare", build, build, "--with", ...own, "--filter", "/mine/");
  assert.match(stdout, /w\/mine\/1 .*\+200\.0%.*slower/);
  assert.match(tickbench("compare", ...own, "--with", ...own).stderr, /tickbench builds/);
});

test("the command that settles a verdict works as printed, or none is printed", () => {
  const sides = [10, 20].map((real_time) =>
    file([{ name: "a+b", real_time }], { executable: program(`it's ${real_time}`, ["a+b"], real_time) }),
  );
  const commandIn = ({ stdout }) => stdout.match(/^ {2}\S.* compare .*/m)?.[0];
  const settled = spawnSync("/bin/sh", ["-c", commandIn(tickbench("compare", ...sides))], { cwd, encoding: "utf8" });
  assert.match(settled.stdout, /Regression: 1 slower/);
  rmSync(join(cwd, "it's 10"));
  assert.equal(commandIn(tickbench("compare", ...sides)), undefined);
});

test("run saves its label", () => {
  tickbench("run", "--filter", "^then_chain/tick.node.ring/1000$", "--native-only", "--processes", "1", "--label", "main");
  assert.equal(JSON.parse(readFileSync(join(cwd, "tickbench-results.json"), "utf8")).context.label, "main");
});
