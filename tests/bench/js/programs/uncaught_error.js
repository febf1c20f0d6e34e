process.on("exit", (c) => console.log("exit", c));
setTimeout(() => console.log("never"), 20);
setTimeout(() => {
  Promise.resolve().then(() => console.log("job"));
  throw new Error("boom");
}, 1);

/* Prints on node, node-legacy; status 1
exit 1
*/
