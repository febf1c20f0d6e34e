import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { assertViewIsKept, PHONE, scratchFile, tickbench, withPage } from "../browser.mjs";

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

function scenarioOf(main) {
  const file = scratchFile("scenario.json");
  writeFileSync(file, JSON.stringify({ main }));
  return file;
}

test("the loops end side by side, with the first difference marked and a reason for the missing one", () =>
  withPage(pageOf(puzzle, "--loop", "all"), {}, async (page) => {
    assert.match(await page.textContent("#remarks"), /The browser loop is left out: .*nextTick/);
    await page.click("#difference");
    const line = expect.node.findIndex((text, index) => text !== expect["node-legacy"][index]);
    assert.deepEqual(await texts(page, ".difference"), [expect.node[line], expect["node-legacy"][line]]);

    const step = await page.textContent("#counter");
    await page.selectOption("#loop", "node-legacy");
    assert.equal(await page.textContent("#counter"), step);
    await assertViewIsKept(page, async () => [await page.inputValue("#loop"), await page.innerText("body")]);

    await page.click("#last");
    for (const loop of ["node", "node-legacy"]) {
      assert.deepEqual(await texts(page, `#output [data-loop=${loop}] li`), expect[loop]);
    }
    assert.deepEqual(await texts(page, "#queues li"), []);
    assert.ok(await page.isDisabled("#next"));
  }));

test("timers are listed by their real deadlines, the clamp included", async () => {
  const pair = [{ setTimeout: [{ log: "one" }], ms: 1 }, { setTimeout: [{ log: "zero" }], ms: 0 }];
  const nested = Array.from({ length: 6 }).reduce((steps) => [{ setTimeout: steps, ms: 0 }], pair);
  for (const [main, loop, expected] of [
    [pair, "node", /due at 1 ms: “one”.*due at 1 ms \(0 ms waits 1\): “zero”/],
    [pair, "browser", /due at 0 ms: “zero”.*due at 1 ms: “one”/],
    [nested, "browser", /due at 4 ms \(1 ms waits 4\): “one”.*due at 4 ms \(0 ms waits 4\): “zero”/],
  ]) {
    await withPage(pageOf(scenarioOf(main), "--loop", loop), {}, async (page) => {
      const timers = () => texts(page, "[data-queue=timers] li");
      while ((await timers()).length < 2) await page.click("#next");
      assert.match((await timers()).join(), expected);
    });
  }
});

test("each link of a chain is seen in its queue before it runs", () =>
  withPage(pageOf(scenarioOf([{ then: [{ log: "a" }] }, { then: [{ log: "b" }], on: "^" }])), {}, async (page) => {
    const seen = [];
    while (await page.isEnabled("#next")) {
      await page.keyboard.press("ArrowRight");
      seen.push(...(await texts(page, "[data-queue=microtasks] li")));
    }
    assert.match(seen.join(), /“a”.*“b”/);
  }));

test("on a phone the step button, the queues and the output share one screen", async () => {
  for (const loop of ["node", "all"]) {
    await withPage(pageOf(puzzle, "--loop", loop), PHONE, async (page) => {
      for (const part of ["#next", "#queues", "#output"]) {
        const { y, height } = await page.locator(part).boundingBox();
        assert.ok(height > 20 && y + height <= 720, part);
      }
    });
  }
});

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
