process.on("exit", (c) => {
  console.log("exit", c);
  Promise.resolve().then(() => console.log("job"));
});
setTimeout(() => console.log("no"), 5);
Promise.resolve().then(() => {
  try {
    process.exit(4);
  } finally {
    console.log("finally");
  }
});

/* Prints on node, node-legacy; status 4
exit 4
*/
