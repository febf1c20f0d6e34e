process.on("uncaughtException", () => {
  console.log("h");
  throw 2;
});
process.on("exit", () => console.log("exit"));
throw 1;

/* Prints on node, node-legacy; status 7
h
*/
