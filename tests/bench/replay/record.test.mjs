import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import test from "node:test";
import { sandbox } from "../run/sandbox.mjs";

const { TICKBENCH } = process.env;
const node = process.execPath;
const CALLBACKS = ["script", "tick", "microtask", "job", "immediate", "timer", "io"];
const OTHERS = { turn: 0, set: 2, refresh: 1, clear: 1, expire: 1, repeat: 1, clear_immediate: 0 };

/** Decodes a whole file as docs/replay.md describes it. */
function decode(file) {
  const bytes = fs.readFileSync(file);
  let at = bytes.indexOf("\n") + 1;
  const number = () => (bytes[at] >= 128 ? bytes[at++] - 128 + 128 * number() : bytes[at++]);
  const [records, times] = [[], []];
  for (let tag; (tag = number()); ) {
    const name = [...CALLBACKS, ...Object.keys(OTHERS)][tag - 1];
    const fields = Array.from({ length: OTHERS[name] ?? 2 }, number);
    const shown = name in OTHERS ? fields : ["of", times.push(fields[1]) - 1 - fields[0]];
    records.push([name, ...shown].join(" "));
  }
  const fnv = (sum, byte) => Math.imul(sum ^ byte, 16777619) >>> 0;
  assert.equal(bytes.subarray(0, at).reduce(fnv, 2166136261), number());
  const count = (name) => records.filter((record) => record.split(" ")[0] === name).length;
  return { records, times, count };
}

function program(t, source, name = "app.cjs") {
  const box = sandbox(t);
  fs.writeFileSync(box.file(name), source);
  const args = (command = [node, name]) => ["record", "--out", "app.replay", "--", ...command];
  return {
    ...box,
    args,
    record: (options, command) => spawnSync(TICKBENCH, args(command), { ...box.options, ...options }),
    recorded: () => decode(box.file("app.replay")),
  };
}

test("each callback has its kind and its parent, and each timer its story", (t) => {
  const { record, recorded } = program(
    t,
    `let resolve, runs = 0;
    new Promise((f) => (resolve = f)).then(() => queueMicrotask(() => setImmediate(() => {})));
    const long = setTimeout(() => {}, 30000);
    const interval = setInterval(() => {
      if (++runs < 2) return process.nextTick(() => long.refresh());
      clearInterval(interval);
      clearTimeout(long);
      clearImmediate(setImmediate(() => {}));
      setTimeout(resolve, 5);
    }, 20);`,
  );
  assert.equal(record().status, 0);
  assert.equal(
    recorded()
      .records.filter((record) => record !== "turn")
      .join(", "),
    "set 0 30000, set 1 20, script of 0, repeat 1, timer of 0, refresh 0, tick of 1, " +
      "repeat 1, clear 1, clear 0, clear_immediate, set 0 5, timer of 1, expire 0, timer of 3, " +
      "job of 4, microtask of 5, immediate of 6",
  );
});

test("running time counts and waiting does not", (t) => {
  const { record, recorded } = program(
    t,
    `setTimeout(() => { for (const end = Date.now() + 51; Date.now() < end; ); }, 600);`,
  );
  const start = performance.now();
  record();
  const [script, timer] = recorded().times.map((ns) => ns / 1e6);
  assert.ok(timer >= 49);
  assert.ok(script + timer < performance.now() - start - 500);
});

for (const name of ["secret.cjs", "secret.mjs"]) {
  test(`${name} keeps its input, output, environment and exit status`, (t) => {
    const { record, recorded, options, file } = program(
      t,
      `console.log(Promise.resolve("secret"), process.argv.slice(2), process.env.NODE_OPTIONS);
      console.error(process.title, Object.keys(process.env), process.listenerCount("SIGINT"));
      process.stdin.on("end", () => setImmediate(() => process.exit(7))).pipe(process.stdout);`,
      name,
    );
    fs.mkdirSync(file('odd "tmp\\ é'));
    for (const own of [{}, { NODE_OPTIONS: "" }, { NODE_OPTIONS: '--title="a b"' }]) {
      const env = { ...options.env, ...own, TMPDIR: file('odd "tmp\\ é') };
      const args = [name, "--out", "", "--", "[a,b]", "run", "--help"];
      const outcome = ({ status, stdout, stderr }) => ({ status, stdout, stderr });
      assert.deepEqual(
        outcome(record({ env, input: "text" }, [node, ...args])),
        outcome(spawnSync(node, args, { ...options, env, input: "text" })),
      );
      assert.equal(recorded().count("immediate"), 1);
      assert.ok(!fs.readFileSync(file("app.replay")).includes("secret"));
      assert.deepEqual(fs.readdirSync(env.TMPDIR), []);
    }
  });
}

test("an exception is recorded, whether it ends the program or not", (t) => {
  const { record, recorded } = program(
    t,
    `process.once("uncaughtException", () => {});
    for (const delay of [1, 30]) setTimeout(() => { throw new Error("at " + delay); }, delay);`,
  );
  const { status, stderr } = record();
  assert.equal(status, 1);
  assert.match(stderr, /Error: at 30/);
  assert.equal(recorded().count("timer"), 2);
});

const TICKS = `for (let i = 0; i < 100; ++i) process.nextTick(() => {});`;
const READY = `setTimeout(() => {}, 60000); setImmediate(() => console.log("ready"));`;

async function signalled(t, source, signal, whom) {
  const { args, options, recorded } = program(t, TICKS + source);
  const child = spawn(TICKBENCH, args(), { ...options, detached: true });
  await once(child.stdout, "data");
  process.kill(whom === "group" ? -child.pid : child.pid, signal);
  const end = await once(child, "exit");
  assert.ok(recorded().count("tick") >= 100);
  return end;
}

for (const [signal, whom] of [
  ["SIGINT", "group"],
  ["SIGTERM", "command"],
]) {
  test(`${signal} to the ${whom} ends even a program that never yields`, async (t) => {
    const source = `${READY} setImmediate(() => { for (const end = Date.now() + 60000; Date.now() < end; ); });`;
    assert.deepEqual(await signalled(t, source, signal, whom), [null, signal]);
  });

  test(`${signal} to the ${whom} reaches the program's handler once`, async (t) => {
    const source = `let status = 10;
      process.on("${signal}", () => setTimeout(() => process.exit(status), 300, ++status)); ${READY}`;
    assert.deepEqual(await signalled(t, source, signal, whom), [11, null]);
  });
}

test("a program that is killed after a flood keeps it", (t) => {
  const { record, recorded } = program(
    t,
    `(async () => {
      for (let i = 0; i < 50000; ++i) await null;
      setTimeout(() => setTimeout(() => process.kill(process.pid, "SIGKILL"), 50), 50);
    })();`,
  );
  assert.equal(record().signal, "SIGKILL");
  assert.equal(recorded().count("job"), 50000);
});

test("children and workers run, and are not recorded", (t) => {
  const { record, recorded } = program(
    t,
    `const { Worker, isMainThread } = require("worker_threads");
    if (isMainThread && !process.send) {
      new Worker(__filename);
      new Worker(__filename, { env: { ...process.env } });
      require("child_process").fork(__filename);
    } else {
      for (let i = 0; i < 9; ++i) setTimeout(() => i || console.log("ran"), 7);
    }`,
  );
  assert.equal(record().stdout, "ran\n".repeat(3));
  assert.equal(recorded().count("timer"), 0);
});

test("under a launcher or a shell, the last program is recorded", (t) => {
  const { record, recorded, file } = program(t, `setTimeout(() => {}, 12);`);
  fs.writeFileSync(
    file("npm-cli.js"),
    `require("child_process").execSync('"${node}" -e "setTimeout(() => {}, 3)" && "${node}" app.cjs');`,
  );
  assert.equal(record({}, [node, "npm-cli.js"]).status, 0);
  assert.equal(recorded().records[0], "set 0 12");
});

test("a failure is explained, and costs no earlier file", (t) => {
  const { record, file, tickbench } = program(t, `setTimeout(() => {}, 1);`);
  fs.writeFileSync(file("app.replay"), "earlier");
  for (const [command, status, message] of [
    [["true"], 2, /true ran no Node program/],
    [["./absent"], 2, /cannot start .\/absent: No such file/],
    [[node, "absent.js"], 1, /app.replay is unchanged/],
    [[node, "app.replay"], 2, /is also an input/],
    [[], 2, /COMMAND is required/],
  ]) {
    const result = record({}, command);
    assert.match(result.stderr, message);
    assert.equal(result.status, status);
    assert.equal(fs.readFileSync(file("app.replay"), "utf8"), "earlier");
  }
  for (const out of ["-", "absent/app.replay"]) {
    const result = tickbench("record", "--out", out, "--", node, "-p", "'ran'");
    assert.deepEqual([result.status, result.stdout], [2, ""]);
  }
});

test("a program whose records cannot be written goes on", (t) => {
  const { record, file } = program(
    t,
    `(async () => { for (let i = 0; i < 20000; ++i) await null; console.log("done"); })();`,
  );
  const result = record({}, ["sh", "-c", `ulimit -f 8; exec "${node}" app.cjs`]);
  assert.deepEqual([result.status, result.stdout], [2, "done\n"]);
  assert.match(result.stderr, /could not write its records/);
  assert.ok(!fs.existsSync(file("app.replay")));
});
