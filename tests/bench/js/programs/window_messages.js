addEventListener("message", (e) => {
  console.log("a", e.data);
  Promise.resolve().then(() => console.log("job"));
});
addEventListener("message", () => console.log("b"));
postMessage("m", "*");
console.log("main");

/* Prints on browser; status 0
main
a m
job
b
*/
