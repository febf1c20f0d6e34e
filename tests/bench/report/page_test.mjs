import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { assertViewIsKept, LAPTOP, PHONE, scratchFile, tickbench, withPage } from "../browser.mjs";
import { rows, tail } from "./rows.mjs";

const HOSTILE = [
  "</script><img src=x onerror=alert(1)>",
  "<!--<script>",
  "BM<std::vector<int>>",
  "a|b",
  "=1+1",
];

const suite = Object.entries({ "tick.node.ring": 2, "tick.node.deque": 6, libuv: 8 }).flatMap(
  ([subject, cost]) => [
    ...[100, 1000].flatMap((size) => [
      ...rows(`next_tick_burst/${subject}/${size}`, cost * size, { ops: size }),
      ...rows(`immediate_burst/${subject}/${size}`, (20 - cost) * size, { ops: size }),
    ]),
    ...rows(`then_latency/${subject}/1`, 1, tail(cost * 10)),
    ...[10, 90].flatMap((load) =>
      rows(`post_load/${subject}/${load}`, 1, { load_percent: load, ...tail(cost * load) }),
    ),
    ...rows(`timer_clamp/${subject}/2`, 1, {
      level_1_ns: cost,
      level_2_ns: 4e6,
      timers_per_s: 250,
    }),
    ...rows(`memory_task/${subject}/1000`, 1, { bytes_per_op: cost * 12 }),
  ],
);

let pages = 0;
function page(command, ...files) {
  const paths = files.map((benchmarks, i) => {
    const path = scratchFile(`${i}.json`);
    writeFileSync(path, JSON.stringify({ context: { cpu: HOSTILE[0] }, benchmarks }));
    return path;
  });
  const out = scratchFile(`page-${++pages}.html`);
  assert.equal(tickbench(command, ...paths, "--out", out).stderr, "");
  return out;
}

const datasets = (tab, section) =>
  tab
    .locator(`${section} canvas`)
    .evaluate((canvas) =>
      globalThis.Chart.getChart(canvas).data.datasets.map(({ label, data, borderColor }) => ({
        label,
        data,
        borderColor,
      })),
    );

function referencePage() {
  const out = scratchFile("reference.html");
  tickbench("report", fileURLToPath(new URL("../../../results/reference.json", import.meta.url)), "--out", out);
  return out;
}

const texts = (tab, selector) => tab.locator(selector).allInnerTexts();

/** The figures that stick out of the screen's sides. */
const cutOff = (tab) =>
  tab.locator("td, .bars b").evaluateAll((cells) =>
    cells.filter((cell) => cell.getBoundingClientRect().right > globalThis.innerWidth).map((cell) => cell.textContent),
  );

test("a whole run's answer fits on one screen, and its lines and columns can be told apart", () =>
  withPage(referencePage(), LAPTOP, async (tab) => {
    assert.deepEqual(await texts(tab, ".apis .heading"), ["nextTick", "then", "setImmediate", "timers", "posts"]);
    const { y, height } = await tab.locator("#what-to-pick").boundingBox();
    assert.ok(y + height <= 800, `it ends at ${y + height}`);

    await tab.selectOption("#loops-and-queues select[name=Workload]", "timer_fire");
    const legends = await tab.evaluate(() =>
      Object.values(globalThis.Chart.instances).map(({ data }) =>
        data.datasets.map((line) => [line.borderColor, line.backgroundColor, line.pointStyle].join()),
      ),
    );
    const headings = await tab
      .locator("thead")
      .evaluateAll((heads) => heads.map((head) => [...head.querySelectorAll("th")].map((cell) => cell.textContent)));
    for (const list of [...legends, ...headings]) assert.deepEqual([...new Set(list)], list);

    await tab.setViewportSize(PHONE.viewport);
    assert.deepEqual(await cutOff(tab), []);
  }));

test("a report keeps its view in its address", () =>
  withPage(page("report", suite, suite), LAPTOP, async (tab) => {
    await tab.selectOption("header select", { index: 1 });
    await tab.fill("input[type=search]", "burst");
    await tab.click("header button");
    await tab.selectOption("select[name=Workload]", "immediate_burst");
    await tab.selectOption("select[name=Size]", "100");
    await tab.click("summary");
    await tab.waitForSelector("details table");
    await assertViewIsKept(tab, async () => [
      await tab.locator("select, input").evaluateAll((all) => all.map((one) => one.value)),
      await texts(tab, "header button, .matrix, details table"),
    ]);
  }));

test("the filter knows JavaScript's names, and takes two subjects as either", () =>
  withPage(page("report", suite), {}, async (tab) => {
    for (const [word, workload] of [["nextTick", "next_tick_burst"], ["setImmediate", "immediate_burst"]]) {
      await tab.fill("input[type=search]", word);
      assert.equal((await texts(tab, "#loops-and-queues h3"))[0], workload);
    }
    await tab.fill("input[type=search]", "libuv deque");
    const lines = await datasets(tab, "#loops-and-queues");
    assert.deepEqual(lines.map((line) => line.label), ["tick.node.deque", "libuv"]);
    await tab.fill("input[type=search]", "libuv");
    assert.doesNotMatch(await tab.innerText("main"), /No loop|No match/);
  }));

test("another program's file has readable times, under its own name", () =>
  withPage(page("report", rows(`Pool/${"a_long_argument:1000/".repeat(9)}`, 1500)), LAPTOP, async (tab) => {
    assert.match(await tab.innerText("h1"), /0\.json$/);
    assert.doesNotMatch(await tab.innerHTML("header"), /libuv/);
    assert.match(await tab.innerText(".bars b"), /^1\.5\d µs/);
    assert.deepEqual(await cutOff(tab), []);
  }));

test("a history charts each benchmark and marks its confirmed steps", () =>
  withPage(page("report", ...[10, 10, 20].map((time) => [...rows("a", 5), ...rows("b", time)])), {}, async (tab) => {
    const marks = await tab.locator(".trend i").evaluateAll((all) => all.map((one) => one.className + one.style.height));
    assert.deepEqual(marks, ["muted50%", "muted50%", "bad100%", "muted100%", "muted100%", "muted100%"]);
  }));

test("every chart is drawn, and a subject keeps its colour", () =>
  withPage(page("report", suite), {}, async (tab) => {
    const colours = new Set();
    for (const section of ["#loops-and-queues", "#latency", "#under-load", "#the-4-ms-clamp"]) {
      const lines = await datasets(tab, section);
      assert.equal(new Set(lines.map((line) => line.borderColor)).size, 3);
      colours.add(lines.find((line) => line.label === "libuv").borderColor);
    }
    assert.equal(colours.size, 1);
    assert.deepEqual(await texts(tab, "#memory .bars b"), ["24 B ±0%", "72 B ±0%", "96 B ±0%"]);
  }));

test("menus, the filter and hovering answer", () =>
  withPage(page("report", suite), {}, async (tab) => {
    await tab.selectOption("#loops-and-queues select[name=Workload]", "immediate_burst");
    assert.match(await tab.locator(".matrix .pick").innerText(), /14\.1 ns/);

    const canvas = tab.locator("#loops-and-queues canvas");
    await canvas.hover();
    await tab.waitForFunction(
      (node) => / ns ±/.test(globalThis.Chart.getChart(node).tooltip.body?.[0].lines[0]),
      await canvas.elementHandle(),
    );

    await tab.fill("input[type=search]", "immediate_burst LIBUV");
    assert.deepEqual(
      (await datasets(tab, "#loops-and-queues")).map((line) => line.label),
      ["libuv"],
    );
    await tab.fill("input[type=search]", "no such thing");
    assert.match(await tab.locator("main").innerText(), /No match for “no such thing”/);
  }));

test("the heat map has the rows' own queues, and an API that uses none has its choices", () => {
  const costs = {
    "next_tick_burst/tick.node.ring": 2,
    "next_tick_burst/tick.node.list": 1,
    "timer_fire/tick.node.ring": 20,
    "timer_fire/tick.node.lockfree": 5,
    "timer_fire/tick.timers.wheel": 10,
  };
  const file = Object.entries(costs).flatMap(([name, cost]) => rows(`${name}/1`, cost));
  return withPage(page("report", file), {}, async (tab) => {
    assert.deepEqual(await tab.locator(".matrix th").allInnerTexts(), ["", "ring", "list", "node"]);
    await tab.selectOption("#loops-and-queues select[name=Workload]", "timer_fire");
    assert.equal(await tab.locator(".matrix").count(), 0);
    assert.match(await tab.locator(".cards .pick").innerText(), /timers\.wheel/);
    assert.doesNotMatch(await tab.locator(".cards").innerText(), /lockfree/);
  });
});

test("the theme follows the system until the reader changes it, and a phone needs no side scroll", () =>
  withPage(
    page("report", suite),
    { colorScheme: "dark", viewport: { width: 360, height: 740 } },
    async (tab) => {
      const red = () =>
        tab.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]));
      assert.ok((await red()) < 50);
      await tab.click("header button");
      assert.ok((await red()) > 200);
      assert.equal(await tab.evaluate(() => document.documentElement.scrollWidth), 360);
    },
  ));

test("names stay text in reports and comparisons", async () => {
  const named = (time) => HOSTILE.flatMap((name) => rows(name, time, { label: name }));
  for (const file of [
    page("report", named(1)),
    page("report", named(1), named(2)),
    page("compare", named(1), named(2)),
  ]) {
    await withPage(file, {}, async (tab) => {
      const cells = await tab.locator("td:first-child").allInnerTexts();
      for (const name of HOSTILE) assert.ok(cells.includes(name), name);
      assert.equal(await tab.locator("img").count(), 0);
    });
  }
});

test("a comparison opens on what failed and got slower, with figures and an axis, on a phone too", () => {
  const before = [...rows("a", 10), ...rows("b", 10), ...rows("c", 10, { p50_ns: 10 }), ...rows("d", 1)];
  const after = [...rows("a", 5), ...rows("b", 1e4), ...rows("c", 10, { p50_ns: 15 }), ...rows("d", 1, { error_occurred: true })];
  return withPage(page("compare", before, after), PHONE, async (tab) => {
    assert.deepEqual((await texts(tab, "h2")).slice(0, 3), ["Conclusion", "Failed", "Changes"]);
    assert.deepEqual(await texts(tab, ".axis span"), ["better -75%", "0", "+300% worse"]);
    const lines = await texts(tab, "#changes tbody tr");
    assert.match(lines[0], /^b\s.*\+99,900%.*slower/s);
    assert.match(lines[3], /^c \(p50\).*\+50\.0%.*same \(within 20\.0 ns\)/s);
    assert.equal(await tab.locator("tbody tr:first-child .beyond").count(), 1);
    assert.deepEqual(await cutOff(tab), []);

    await tab.fill("input[type=search]", "p50");
    await assertViewIsKept(tab, async () => [await tab.inputValue("input"), await texts(tab, "tbody tr")]);
    await tab.fill("input[type=search]", "zzz");
    assert.match(await tab.innerText("main"), /No match/);
  });
});

test("a long table comes a part at a time", () =>
  withPage(
    page(
      "report",
      Array.from({ length: 400 }, (_, i) => ({ name: `b${i}`, real_time: i })),
    ),
    {},
    async (tab) => {
      assert.equal(await tab.locator("#benchmarks tbody tr").count(), 300);
      await tab.click("#benchmarks button");
      assert.equal(await tab.locator("#benchmarks tbody tr").count(), 400);
    },
  ));
