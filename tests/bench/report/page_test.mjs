import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { scratchFile, tickbench, withPage } from "../browser.mjs";

const HOSTILE = [
  "</script><img src=x onerror=alert(1)>",
  "<!--<script>",
  "BM<std::vector<int>>",
  "a|b",
  "=1+1",
];

const rows = (name, time, more = {}) =>
  [0, 1, 2, 3, 4].map((process) => {
    const real_time = time * (1 + process / 200);
    return { name, process, real_time, cpu_time: real_time, ...more };
  });

const tail = (p50_ns) => ({ p50_ns, p90_ns: 2 * p50_ns, p99_ns: 4 * p50_ns, max_ns: 9 * p50_ns });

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

test("the first screen says what to pick and how it compares with the best peer", () =>
  withPage(page("report", suite), { viewport: { width: 1280, height: 720 } }, async (tab) => {
    const lines = tab.locator("#what-to-pick tbody tr");
    assert.match(
      await lines.first().innerText(),
      /next_tick_burst.*node\.ring.*libuv.*4\.00x faster/s,
    );
    assert.match(
      await lines.last().innerText(),
      /immediate_burst.*node\.deque.*libuv.*1\.17x slower/s,
    );
    assert.ok((await lines.last().boundingBox()).y < 720);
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
    assert.deepEqual((await datasets(tab, "#memory"))[0].data, [24, 72, 96]);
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
    assert.equal(await tab.locator("#what-to-pick tbody tr").count(), 1);
    assert.deepEqual(
      (await datasets(tab, "#loops-and-queues")).map((line) => line.label),
      ["libuv"],
    );
    await tab.fill("input[type=search]", "no such thing");
    assert.match(await tab.locator("main").innerText(), /No benchmark matches/);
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
    assert.doesNotMatch(await tab.locator("#loops-and-queues").innerText(), /lockfree/);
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

test("a comparison plots each change with its interval, worst first", () =>
  withPage(
    page("compare", [...rows("a", 10), ...rows("b", 10)], [...rows("a", 5), ...rows("b", 20)]),
    {},
    async (tab) => {
      const [points, intervals] = await datasets(tab, "#changes");
      assert.deepEqual(
        points.data.map((ratio) => ratio.toFixed(2)),
        ["2.00", "0.50"],
      );
      assert.ok(intervals.data[0][0] < 2 && intervals.data[0][1] > 2);
      assert.match(await tab.locator("#conclusion").innerText(), /Regression: 1 slower, 1 faster/);
    },
  ));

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
