process.on("unhandledRejection", (r) => console.log("unhandled", r));
process.on("rejectionHandled", () => console.log("handled"));
const p = Promise.reject(1);
setTimeout(() => {
  p.catch(() => console.log("caught"));
  process.nextTick(() => console.log("tick"));
}, 5);
const q = Promise.reject(2);
process.nextTick(() => q.catch(() => {}));

/* Prints on node, node-legacy; status 0
unhandled 1
tick
caught
handled
*/
