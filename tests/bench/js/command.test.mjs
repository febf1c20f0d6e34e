// `tickbench trace FILE.js`: its options, its virtual clock, bad input and the limits.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { copyFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { scratch, trace, traceAs, traceFile } from "./trace.mjs";

function assertPrints({ status, stdout, stderr }, output) {
  assert.deepEqual({ status, stdout, stderr }, { status: 0, stdout: output, stderr: "" });
}

function assertRefused({ status, stderr }, message) {
  assert.match(stderr, message);
  assert.equal(status, 2);
}

test("--explain says where each line came from", () => {
  const { stdout } = trace(`
    setTimeout(() => console.log("t"), 5); setImmediate(() => console.log("i"));
    Promise.resolve().then(() => console.log("j")); process.nextTick(() => console.log("n"));
    process.on("exit", () => console.log("e")); console.log("m");`, "--explain");
  assert.deepEqual(stdout.trim().split("\n").slice(1).map((line) => line.trim().split(/ +/).join(" ")), [
    "0 main script 0 m", "0 main nextTick 0 n", "0 main microtasks 0 j", "1 check immediates 0 i",
    "2 timers timers 5 t", "2 exit exit 5 e",
  ]);
});

test("--loop all marks the first difference, and leaves out a loop that lacks something", () => {
  const { status, stdout, stderr } = trace(`
    for (const n of [1, 2]) setTimeout(() => { console.log(n); process.nextTick(console.log, "tick"); });`, "--loop", "all");
  assert.match(stdout, /2 +tick +2 +<- first difference/);
  assert.match(stderr, /a\.js: line 2: the browser loop lacks process, so it is left out/);
  assert.equal(status, 0);
  assert.match(trace("console.log(Math.random(), Date.now())", "--loop", "all").stdout, /The loops agree/);
  assertRefused(trace("process.pid; window", "--loop", "all"), /no loop has all/);
  assertRefused(trace("\nqueueMicrotask(() => {})", "--loop", "node-legacy"), /line 2: the node-legacy loop lacks queueMicrotask/);
  assertRefused(traceAs("a.mjs", "", "--loop", "node-legacy"), /lacks ES modules/);
});

test("it takes the loop's choices, and refuses the options of scenarios", () => {
  assertPrints(trace("setTimeout(console.log, 9, 1)", "--queue", "deque", "--jobs", "queued", "--timers", "wheel"), "1\n");
  assertRefused(trace("", "--queue", "all"), /only with --check/);
  assertRefused(trace("", "--check"), /take scenarios/);
  assertRefused(trace("", "--html", "a.js"), /a\.js/);
  assertRefused(traceFile("absent.js"), /absent\.js/);
});

test("errors go to standard error, with the program's own lines", () => {
  const { status, stdout, stderr } = trace('console.error("e");\nfunction f() {\n  throw new Error("boom");\n}\nsetTimeout(f);');
  assert.deepEqual([status, stdout], [1, ""]);
  assert.match(stderr, /^e\nUncaught Error: boom\n {4}at f \(.*a\.js:3:\d+\)\n$/);
  const inBrowser = trace("setTimeout(() => console.log('on')); throw 1", "--loop", "browser");
  assert.deepEqual([inBrowser.status, inBrowser.stdout, inBrowser.stderr], [1, "on\n", "Uncaught 1\n"]);
});

test("a syntax error gives its line, and nothing runs", () => {
  for (const [name, loop] of [["a.js", "node"], ["a.js", "browser"], ["a.cjs", "node"], ["a.mjs", "node"]]) {
    const run = traceAs(name, "console.log(1);\n\nlet = = 2;\n", "--loop", loop);
    assertRefused(run, /js: line 3: SyntaxError/);
    assert.equal(run.stdout, "");
  }
  assertRefused(trace("await 1;\nlet = = 2;"), /line 2: SyntaxError/);
  assertRefused(trace("f(() => {\n  g();\n"), /line [23]: SyntaxError/);
  assertRefused(trace("});\n(function () {"), /line 1: SyntaxError/);
});

test("what is missing is named, and cannot be caught", () => {
  for (const [source, name] of [
    ["require('net')", "the module 'net'"], ["import('./b.js')", "the module './b.js'"], ["fetch('x')", "fetch"],
    ["require('fs').readFileSync('a.js')", "fs.readFileSync"], ["process.chdir('x')", "process.chdir"], ["Buffer.from('')", "Buffer"],
  ]) {
    const run = trace(`console.log("before");\ntry { ${source} } catch {} finally { console.log("after"); }`);
    assertRefused(run, new RegExp(`line 2: ${name} is not provided`));
    assert.equal(run.stdout, "before\n");
  }
  assertRefused(trace("require('fs').readFile('b.txt', console.log)"), /fs\.readFile cannot reach "b\.txt"/);
  assertRefused(traceAs("a.mjs", "import http from 'node:http';"), /'node:http' is not provided/);
  assertRefused(traceAs("a.mjs", "import { rmSync } from 'node:fs';"), /line 1: .*rmSync/);
  assertRefused(trace("document.querySelector('p')", "--loop", "browser"), /document\.querySelector is not provided/);
});

test("a file may have a byte-order mark, CRLF, a shebang, UTF-16 or stray bytes", () => {
  const source = "#!/usr/bin/env node\r\nconsole.log('é😀'.length, `a\r\nb`.length, 'é😀');\r\n";
  for (const bytes of [source, `\ufeff${source}`, Buffer.from(`\ufeff${source}`, "utf16le")]) {
    assertPrints(traceAs("é.js", bytes), "3 3 é😀\n");
    assertPrints(traceAs("é.mjs", bytes, "--loop", "browser"), "3 3 é😀\n");
  }
  assertRefused(trace(`${source}?`), /line 4: SyntaxError/);
  assertPrints(trace(Buffer.from("console.log('\xe9')", "latin1")), "\ufffd\n");
  assertPrints(trace(""), "");
});

test("waiting by spinning ends, at the exact time", () => {
  const elapsed = "const start = Date.now(), elapsed = () => Date.now() - start;";
  assertPrints(trace(`${elapsed} while (elapsed() < 60_000); console.log(elapsed());`), "60000\n");
  assertPrints(traceAs("a.mjs", `${elapsed} while (elapsed() < 5) await null; console.log(elapsed());`), "5\n");
  const untilTimer = (again) => `${elapsed} let done; setTimeout(() => (done = true), 20);
    const { port1, port2 } = typeof window === "object" ? new MessageChannel() : { port1: {} };
    const spin = port1.onmessage = () => (done ? console.log(elapsed()) : ${again}); spin();`;
  for (const loop of ["node", "node-legacy"]) assertPrints(trace(untilTimer("setImmediate(spin)"), "--loop", loop), "20\n");
  assertPrints(trace(untilTimer("port2.postMessage(0)"), "--loop", "browser"), "20\n");
  assertPrints(trace("requestIdleCallback((d) => { while (d.timeRemaining() > 0); console.log(performance.now()); })", "--loop", "browser"), "50\n");
});

test("an endless or greedy program is stopped", () => {
  const endless = trace("console.log('a');\ntry { for (;;); } finally { console.log('b'); }");
  assertRefused(endless, /line 2: stopped at the limit of 5 s of processor time/);
  assert.equal(endless.stdout, "a\n");
  assertRefused(trace("const kept = []; for (;;) kept.push(new Uint8Array(1e7).fill(1));"), /limit of 1024 MiB of memory/);
  assertRefused(trace("setInterval(() => {}, 2 ** 31 - 1)"), /limit of \d+ ms of virtual time/);
  const flood = trace("setInterval(() => console.log('x\\n'.repeat(999)), 1)");
  assertRefused(flood, /limit of 1000000 lines of output; the first 1000 lines are shown/);
  assert.equal(flood.stdout.split("\n").length, 1001);
  assertRefused(trace("(function f() { process.nextTick(f); })()", "--html", "p.html"), /steps on one page/);
  assert.ok(!existsSync(join(scratch, "p.html")));
});

test("without the engine, the package is named", () => {
  const alone = join(scratch, "tickbench");
  copyFileSync(process.env.TICKBENCH, alone);
  assertRefused(spawnSync(alone, ["trace", "a.js"], { encoding: "utf8" }), /libmozjs-102-dev.*libmozjs-128-dev/);
});
