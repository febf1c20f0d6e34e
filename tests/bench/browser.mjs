// What every test of a generated page needs: the command, a scratch folder and headless Chromium.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const scratch = mkdtempSync(join(tmpdir(), "tickbench-pages-"));
let browser;

before(async () => {
  browser = await chromium.launch({
    executablePath: process.env.CHROMIUM,
    args: ["--disable-gpu", "--disable-quic"],
  });
});

after(async () => {
  await browser?.close();
  rmSync(scratch, { recursive: true });
});

export const scratchFile = (name) => join(scratch, name);

export const tickbench = (...args) => spawnSync(process.env.TICKBENCH, args, { encoding: "utf8" });

export const PHONE = { viewport: { width: 390, height: 720 } };
export const LAPTOP = { viewport: { width: 1280, height: 800 } };

// Fails unless `view()` is the same after a reload, after leaving and Back, and at a copied address.
export async function assertViewIsKept(page, view) {
  const [expected, address] = [await view(), page.url()];
  for (const comeBack of [() => page.goBack(), () => page.goto(address)]) {
    await page.goto("about:blank");
    await comeBack();
    assert.deepEqual(await view(), expected);
  }
  await page.reload();
  assert.deepEqual(await view(), expected);
}

// Runs `check(page)`, then fails if the page logged an error or asked for any other resource.
export async function withPage(file, options, check) {
  const page = await browser.newPage(options);
  const url = pathToFileURL(file).href;
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("request", (request) => request.url() !== url && problems.push(request.url()));
  try {
    await page.goto(url);
    assert.deepEqual(problems, []);
    await check(page);
    assert.deepEqual(problems, []);
  } finally {
    await page.close();
  }
}
