import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { scratchFile, tickbench, withPage } from "../browser.mjs";

const SOURCE = `// </script><img src=x>
setTimeout(() => {
  console.log("timer");
}, 5);
(async () => {
  await null;
  console.log("resumed");
})();
console.log("main");`;

test("the page shows the program's own text, and marks the line that logs", () => {
  const [program, file] = [scratchFile("a.js"), scratchFile("a.html")];
  writeFileSync(program, SOURCE.replaceAll("\n", "\r\n"));
  const { status, stderr } = tickbench("trace", program, "--html", file);
  assert.equal(status, 0, stderr);
  return withPage(file, {}, async (page) => {
    const texts = (selector) => page.locator(selector).allTextContents();
    assert.deepEqual(await texts("#code li"), SOURCE.split("\n"));
    for (const [index, line] of ["main", "resumed", "timer"].entries()) {
      while ((await texts("#output li")).length === index) await page.keyboard.press("ArrowRight");
      assert.match(await page.textContent("#code .current"), new RegExp(`log\\("${line}"\\)`));
      assert.equal((await texts("#queues li")).length, 2 - index);
    }
  });
});
