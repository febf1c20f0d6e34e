let n = 0;
process.on("beforeExit", (c) => {
  console.log("before", c);
  if (n++ < 2) setTimeout(() => console.log("again"), 1);
});
process.on("exit", (c) => {
  console.log("exit", c);
  process.nextTick(() => console.log("tick"));
  Promise.resolve().then(() => console.log("job"));
  setTimeout(() => console.log("never"));
});
process.exitCode = 3;

/* Prints on node, node-legacy; status 3
before 3
again
before 3
again
before 3
exit 3
job
*/
