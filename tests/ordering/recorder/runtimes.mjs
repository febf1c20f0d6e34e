// Runs a scenario on the real runtimes. `tickbench trace --js` translates it.
// Environment: TICKBENCH, NODE26, NODE10 and CHROMIUM (executables) and CC. Linux only.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { isDeepStrictEqual as same } from "node:util";

export const LOOPS = ["node", "node-legacy", "browser"];

const beside = (name) => fileURLToPath(new URL(name, import.meta.url));
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "tickbench-recorder-"));
process.on("exit", () => fs.rmSync(scratch, { recursive: true }));

/** Runs `tickbench trace` on the scenario. */
export function trace(scenario, ...flags) {
  const file = path.join(scratch, "scenario.json");
  fs.writeFileSync(file, JSON.stringify(scenario));
  const tickbench = process.env.TICKBENCH ?? beside("../../../build/tickbench");
  const result = spawnSync(tickbench, ["trace", file, ...flags], { encoding: "utf8", maxBuffer: 1 << 26 });
  if (result.error) throw new Error(`cannot run ${tickbench}: build it, or set TICKBENCH`);
  return result;
}

/** The program without its own clock, log and I/O, or null if the loop lacks one of its ops. */
function translate(scenario, loop) {
  const { status, stdout, stderr } = trace(scenario, "--js", "--loop", loop);
  if (stderr.includes(`the ${loop} loop lacks`)) return null;
  if (status !== 0) throw new Error(`${scenario.title}: ${stderr.trim()}`);
  const split = stdout.indexOf("\n// The scenario\n");
  const calls = (helper) => stdout.slice(0, split).includes(` ${helper} = `);
  return { code: stdout.slice(split), logsTime: calls("now"), spins: calls("busy") };
}

// Talks to vclock.c.
const NODE_HOST = `
const lines = [];
const log = (line) => { lines.push(line); };
process.on('exit', () => fs.writeSync(1, JSON.stringify(lines)));
const clock = () => { const [s, ns] = process.hrtime(); return s * 1000 + ns / 1e6; };
const now = () => Math.floor(clock() - started);
const busy = (ms) => fs.accessSync('vclock:busy:' + ms);
const io = (f) => { fs.access('vclock:io', f); fs.accessSync('vclock:join'); };
const close = (f) => new (process.binding('pipe_wrap').Pipe)(0).close(f);
busy(50); // Start-up takes time in real life, and Node 10 reads a timer start of 0 as "not set".
const started = clock();`;

const BROWSER_HOST = `'use strict';
const lines = window.lines = [];
const log = (line) => { lines.push(line); };
const started = performance.now();
const now = () => Math.round(performance.now() - started);
const busy = (ms) => { for (const end = performance.now() + ms; performance.now() < end;); };`;

const checkedNodes = new Set();

function nodeExecutable(major) {
  const executable = process.env[`NODE${major}`];
  if (!executable) throw new Error(`set NODE${major} to the executable of Node ${major}`);
  if (!checkedNodes.has(major)) {
    const version = execFileSync(executable, ["--version"], { encoding: "utf8" }).trim();
    if (!version.startsWith(`v${major}.`)) throw new Error(`NODE${major} is Node ${version}`);
    checkedNodes.add(major);
  }
  return executable;
}

function withVirtualClock() {
  const shim = path.join(scratch, "vclock.so");
  if (!fs.existsSync(shim)) {
    execFileSync(process.env.CC ?? "cc", ["-O2", "-shared", "-fPIC", "-o", shim, beside("vclock.c"), "-ldl"]);
  }
  return { PATH: process.env.PATH, LD_PRELOAD: shim, UV_THREADPOOL_SIZE: "1", UV_USE_IO_URING: "0" };
}

function writeNodeProgram(scenario, program) {
  const file = path.join(scratch, scenario.module ? "main.mjs" : "main.cjs");
  const load = scenario.module ? "import fs from 'node:fs';" : "const fs = require('fs');";
  fs.writeFileSync(file, `'use strict';\n${load}${NODE_HOST}${program.code}`);
  return file;
}

function linesFrom(output, scenario) {
  if (output) return JSON.parse(output);
  console.error(`the real runtime hung or crashed on "${scenario.title}"`);
  return null;
}

function runNode26(scenario, program) {
  // A garbage-collection task would add a checkpoint to the poll phase, which shows after a throw.
  const flags = ["--no-warnings", "--no-minor-gc-task", writeNodeProgram(scenario, program)];
  const options = { env: withVirtualClock(), encoding: "utf8", timeout: 10000, maxBuffer: 1 << 26 };
  return linesFrom(spawnSync(nodeExecutable(26), flags, options).stdout, scenario);
}

// Node 10 takes a quarter of a second to start. So one process stops at the top of its main script,
// before its loop has run, and each scenario goes on from there in a fork.
let node10;

async function runNode10(scenario, program) {
  const file = writeNodeProgram(scenario, program);
  if (!node10) {
    const starter = path.join(scratch, "starter.cjs");
    fs.writeFileSync(starter, `const fs = require('fs');
      fs.accessSync('vclock:fork');
      try { require(${JSON.stringify(file)}); } finally { process.on('exit', () => fs.accessSync('vclock:exit')); }`);
    const options = { env: withVirtualClock(), stdio: ["pipe", "pipe", "inherit"] };
    const { stdin, stdout } = spawn(nodeExecutable(10), ["--no-warnings", "--single-threaded", starter], options);
    node10 = { requests: stdin, replies: createInterface({ input: stdout })[Symbol.asyncIterator]() };
  }
  node10.requests.write(".");
  return linesFrom((await node10.replies.next()).value, scenario);
}

let browser;

// Virtual time cannot be turned off again, so each kind of time keeps a page of its own.
const sessions = {};

async function openSession() {
  const { chromium } = await import("playwright-core");
  browser ??= await chromium.launch({
    executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    args: ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
      "--disable-component-update", "--disable-sync"],
  });
  const page = await browser.newPage();
  return page.context().newCDPSession(page);
}

// Chromium's own virtual time gives exact timer times, but cannot spin or draw frames.
// Scenarios that log {t} use it. All others run in real time, until nothing is logged for QUIET_MS.
const QUIET_MS = 200;

async function runBrowser(scenario, program) {
  const virtual = program.logsTime;
  if (virtual && (program.spins || program.code.includes("requestAnimationFrame("))) {
    throw new Error(`${scenario.title}: a browser cannot record {t} with busy or requestAnimationFrame`);
  }
  const cdp = (sessions[virtual ? "virtual" : "real"] ??= await openSession());
  const evaluate = async (expression) => {
    const { result, exceptionDetails } = await cdp.send("Runtime.evaluate", { expression, returnByValue: true });
    if (exceptionDetails) throw new Error(`${scenario.title}: a browser cannot record {t} with a throw from main`);
    return result.value;
  };
  const code = BROWSER_HOST + program.code;
  if (virtual) {
    // Loading a document costs virtual time, so this script is evaluated in the page as it is.
    await cdp.send("Emulation.setVirtualTimePolicy", { policy: "pause" });
    await evaluate(`(() => {${code}})()`);
    const spent = new Promise((resolve) => cdp.once("Emulation.virtualTimeBudgetExpired", resolve));
    await cdp.send("Emulation.setVirtualTimePolicy", { policy: "advance", budget: 100000 });
    await spent;
  } else {
    const html = `<!doctype html><script${scenario.module ? ' type="module"' : ""}>${code}</script>`;
    await evaluate(`document.body.replaceChildren(Object.assign(document.createElement('iframe'), ${JSON.stringify({ srcdoc: html })}))`);
  }
  let lines, earlier;
  do {
    earlier = lines;
    await sleep(virtual ? 0 : QUIET_MS);
    lines = await evaluate(virtual ? "lines" : "frames[0].lines");
  } while (!lines || !same(lines, earlier));
  return lines;
}

const RUNNERS = { node: runNode26, "node-legacy": runNode10, browser: runBrowser };

/** The lines printed; null when the runs disagree or never end; undefined when the loop is skipped or lacks an op. */
export async function record(scenario, loop, runs) {
  const program = scenario.skip?.includes(loop) ? null : translate(scenario, loop);
  if (!program) return undefined;
  const lines = await RUNNERS[loop](scenario, program);
  const invalid = lines?.find((line) => line.startsWith("INVALID"));
  if (invalid) throw new Error(`${scenario.title}: ${invalid}`);
  for (let run = 1; lines && run < runs; run++) {
    if (!same(lines, await RUNNERS[loop](scenario, program))) return null;
  }
  return lines;
}

/** Reads the value of a --loops flag. */
export function parseLoops(list) {
  const loops = list.split(",");
  const unknown = loops.find((loop) => !LOOPS.includes(loop));
  if (unknown !== undefined) throw new Error(`"${unknown}" is not one of ${LOOPS.join(", ")}`);
  return loops;
}

/** Reads the value of a flag that counts something. */
export function parseCount(flag, text) {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new Error(`--${flag} takes a whole number from 1, not "${text}"`);
  return Number(text);
}

/** Runs a command-line program, then ends the runtimes. An error gives exit status 2. */
export async function runProgram(main) {
  try {
    await main();
  } catch (error) {
    console.error(error.message);
    process.exitCode = 2;
  }
  node10?.requests.end();
  await browser?.close();
}
