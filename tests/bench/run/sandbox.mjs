import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

/** A working folder for one test, with a temporary folder of its own inside. */
export function sandbox(t) {
  const cwd = fs.mkdtempSync(path.join(os.tmpdir(), "run-test-"));
  t.after(() => fs.rmSync(cwd, { recursive: true, force: true }));
  const file = (name) => path.join(cwd, name);
  fs.mkdirSync(file("tmp"));
  const options = { cwd, env: { ...process.env, TMPDIR: file("tmp") }, encoding: "utf8" };
  return {
    file,
    options,
    tickbench: (...args) => spawnSync(process.env.TICKBENCH, args, options),
    saved: () => JSON.parse(fs.readFileSync(file("tickbench-results.json"), "utf8")),
    script(name, body) {
      fs.writeFileSync(file(name), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
      return file(name);
    },
  };
}
