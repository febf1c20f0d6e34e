// Runs `tickbench trace` on a program that the test gives as text.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";

export const scratch = mkdtempSync(join(tmpdir(), "tickbench-js-"));
after(() => rmSync(scratch, { recursive: true }));

export const traceFile = (file, ...flags) =>
  spawnSync(process.env.TICKBENCH, ["trace", file, ...flags], { encoding: "utf8", cwd: scratch });

export function traceAs(name, source, ...flags) {
  writeFileSync(join(scratch, name), source);
  return traceFile(name, ...flags);
}

export const trace = (source, ...flags) => traceAs("a.js", source, ...flags);
