// The workloads for Node, Bun, Deno and Chromium. It measures one row and prints it as Google
// Benchmark JSON:
//   node --expose-gc main.mjs then_chain/node/1000 [milliseconds of warm-up]
// A browser gets the row's name after the # of page.html's address.
import { inBrowser } from "./harness.mjs";
import { workloads as deferral } from "./deferral.mjs";
import { workloads as promises } from "./promises.mjs";
import { workloads as combinators } from "./combinators.mjs";
import { workloads as timers } from "./timers.mjs";
import { workloads as latency } from "./latency.mjs";
import { workloads as programs } from "./programs.mjs";
import { workloads as memory } from "./memory.mjs";

const workloads = {
  ...programs,
  ...deferral,
  ...promises,
  ...combinators,
  ...timers,
  ...latency,
  ...memory,
};

async function main() {
  const name = inBrowser ? location.hash.slice(1) : (process.argv[2] ?? "");
  const [workload, subject, size] = name.split("/");
  const version = inBrowser
    ? /Chrome\/(\d+)/.exec(navigator.userAgent)?.[1]
    : process.versions[subject];
  let figures;
  try {
    if (!Object.hasOwn(workloads, workload)) throw new Error(`no workload is named "${workload}"`);
    if (!version) throw new Error(`this program is not ${subject}`);
    // A browser is still starting its other processes when the page loads.
    if (inBrowser) await new Promise((done) => setTimeout(done, 300));
    figures = await workloads[workload](Number(size));
  } catch (error) {
    figures = { error_occurred: true, error_message: String(error) };
  }
  const json = JSON.stringify({
    context: { [`version_${subject}`]: version },
    benchmarks: [{ name, run_type: "iteration", time_unit: "ns", ...figures }],
  });
  // A page's console ends up in the middle of the browser's log.
  console.log(inBrowser ? `<tickbench>${json}</tickbench>` : json);
  if (!inBrowser) process.exit(0);
}

main();
