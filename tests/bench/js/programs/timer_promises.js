const { setTimeout: sleep, setImmediate: imm, setInterval: every, scheduler } = require("node:timers/promises");
const chain = (n) => {
  let p = Promise.resolve();
  for (let i = 0; i < 9; i++) p = p.then(() => console.log(n, i));
};
(async () => {
  console.log(await imm("i"));
  console.log(await sleep(10, "v"));
  let n = 0;
  for await (const v of every(20, "e")) {
    console.log(v);
    if (++n == 2) break;
  }
  await scheduler.yield();
  const ac = new AbortController();
  sleep(1000, 0, { signal: ac.signal }).catch((e) => console.log(e.name, e.code));
  ac.abort();
  chain("a");
  await sleep(5);
  sleep(-1).catch((e) => 0);
  sleep("x").catch((e) => console.log(e.code));
  await require("util").promisify(setTimeout)(5);
  try {
    await sleep(500, 0, { signal: AbortSignal.timeout(10) });
  } catch (e) {
    console.log(e.cause.name);
  }
})();

/* Prints on node; status 0
i
v
e
e
a 0
a 1
a 2
a 3
a 4
AbortError ABORT_ERR
a 5
a 6
a 7
a 8
ERR_INVALID_ARG_TYPE
TimeoutError
*/
