import { setTimeout as sleep } from "node:timers/promises";
import process from "process";
process.nextTick(() => console.log("tick"));
Promise.resolve().then(() => console.log("job"));
console.log("a");
await null;
console.log("b");
await sleep(10);
console.log("c", typeof require, this);
const u = await import("node:util");
console.log(u.format("%d", 1));

/* Prints on node; status 0
a
job
b
tick
c undefined undefined
1
*/
