import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { scratchFile, tickbench, withPage } from "../browser.mjs";

const puzzle = fileURLToPath(new URL("../../../examples/puzzles/two_timers.json", import.meta.url));
const { expect } = JSON.parse(readFileSync(puzzle, "utf8"));

function pageOf(scenario, ...flags) {
  const file = scratchFile("run.html");
  const { status, stderr } = tickbench("trace", scenario, "--html", file, ...flags);
  assert.equal(status, 0, stderr);
  return file;
}

const texts = (page, selector) => page.locator(selector).allTextContents();

test("stepping shows the running callback, the queues and the output", () =>
  withPage(pageOf(puzzle), {}, async (page) => {
    assert.equal(await page.textContent("#running"), "main");
    assert.deepEqual(await texts(page, "#queues li, #output li"), []);
    await page.click("#skip");
    assert.match(await page.textContent("#running"), /^nextTick, line \d+: “6”$/);
    assert.equal((await texts(page, "[data-queue=timers] li")).length, 2);
    assert.match((await texts(page, "[data-queue=microtasks] li")).join("|"), /^then job, line \d+: “8”$/);
    await page.keyboard.press("ArrowRight");
    assert.match(await page.textContent("#code .current"), /log\("6"\)/);
    assert.deepEqual(await texts(page, "#output li"), ["1", "7", "6"]);
    await page.click("#back");
    assert.deepEqual(await texts(page, "#output li"), ["1", "7"]);
  }));

test("each loop's run ends with its recorded output and empty queues", () =>
  withPage(pageOf(puzzle, "--loop", "all"), {}, async (page) => {
    for (const loop of ["node", "node-legacy"]) {
      await page.selectOption("#loop", { label: loop });
      await page.click("#last");
      assert.deepEqual(await texts(page, "#output li"), expect[loop]);
      assert.deepEqual(await texts(page, "#queues li"), []);
      assert.ok(await page.isDisabled("#next"));
    }
  }));

test("play moves on by itself", () =>
  withPage(pageOf(puzzle), {}, async (page) => {
    await page.click("#play");
    await page.waitForSelector("#output li");
    assert.equal(await page.textContent("#play"), "Pause");
  }));

test("markup in a scenario stays text, and a phone needs no sideways scrolling", () => {
  const markup = `</script></title><img src="x" onerror="throw 1"><!--${"wide".repeat(40)}`;
  const scenario = scratchFile("markup.json");
  writeFileSync(scenario, JSON.stringify({ title: markup, main: [{ postMessage: [{ log: markup }] }] }));
  return withPage(pageOf(scenario, "--loop", "browser"), { viewport: { width: 375, height: 700 } }, async (page) => {
    await page.click("#last");
    assert.deepEqual(await texts(page, "h1, #output li"), [markup, markup]);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375);
  });
});
