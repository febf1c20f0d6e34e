// Makes the shipped recordings again:  node make.mjs TICKBENCH [FOLDER]
// The packages go into FOLDER, or a temporary one. Each server is loaded on 127.0.0.1 only.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

const PACKAGES = ["express@5", "fastify@5", "eslint@9"];
const CONNECTIONS = 20;
const REQUESTS_EACH = 40;
const LINTED_FILES = 200;
const SERVERS = {
  express: `
    import express from "express";
    const app = express().use(express.json());
    app.post("/orders/:id", async (request, response) => {
      response.json({ id: request.params.id, items: request.body.items.length });
    });
    const server = app.listen(0, "127.0.0.1", () => console.log(server.address().port));`,
  fastify: `
    import fastify from "fastify";
    const app = fastify();
    app.post("/orders/:id", async ({ params, body }) => ({ id: params.id, items: body.items.length }));
    await app.listen({ port: 0, host: "127.0.0.1" });
    console.log(app.server.address().port);`,
};

const [tickbench, kept] = process.argv.slice(2).map((name) => path.resolve(name));
if (!tickbench) throw new Error("usage: node make.mjs TICKBENCH [FOLDER]");
const cwd = kept ?? fs.mkdtempSync(path.join(os.tmpdir(), "tickbench-recordings-"));

/** @param {string} name @param {string[]} args */
function recordArguments(name, ...args) {
  const out = fileURLToPath(new URL(`${name}.replay`, import.meta.url));
  return ["record", "--out", out, "--", process.execPath, ...args];
}

/** @param {number} port */
async function useOneConnection(port) {
  const agent = new http.Agent({ keepAlive: true, maxSockets: 1 });
  const headers = { "content-type": "application/json" };
  for (let id = 0; id < REQUESTS_EACH; ++id) {
    const target = { host: "127.0.0.1", port, path: `/orders/${id}` };
    const request = http.request({ ...target, method: "POST", agent, headers });
    const [response] = await once(request.end(JSON.stringify({ items: [id, 2, 3] })), "response");
    if (response.statusCode !== 200) throw new Error(`the server said ${response.statusCode}`);
    await once(response.resume(), "end");
  }
  agent.destroy();
}

/** @param {string} name @param {string} source */
async function recordServer(name, source) {
  fs.writeFileSync(path.join(cwd, `${name}.mjs`), source);
  const server = spawn(tickbench, recordArguments(name, `${name}.mjs`), {
    cwd,
    stdio: ["ignore", "pipe", "inherit"],
    timeout: 120_000,
  });
  try {
    const port = Number(String(await once(server.stdout, "data")));
    await Promise.all(Array.from({ length: CONNECTIONS }, () => useOneConnection(port)));
  } finally {
    server.kill();
  }
  await once(server, "exit");
}

function recordLinter() {
  fs.mkdirSync(path.join(cwd, "linted"), { recursive: true });
  for (let file = 0; file < LINTED_FILES; ++file) {
    fs.copyFileSync(new URL(import.meta.url), path.join(cwd, "linted", `${file}.mjs`));
  }
  const config = `export default [{ rules: { "no-unused-vars": 2, "prefer-const": 2, eqeqeq: 2 } }];`;
  fs.writeFileSync(path.join(cwd, "eslint.config.mjs"), config);
  const args = recordArguments("eslint", "node_modules/eslint/bin/eslint.js", "linted");
  execFileSync(tickbench, args, { cwd, stdio: "inherit" });
}

try {
  execFileSync("npm", ["install", "--prefix", cwd, ...PACKAGES], { stdio: "inherit" });
  for (const [name, source] of Object.entries(SERVERS)) await recordServer(name, source);
  recordLinter();
} finally {
  if (!kept) fs.rmSync(cwd, { recursive: true });
}
