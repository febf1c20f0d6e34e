requestAnimationFrame((a) => {
  console.log("f1");
  Promise.resolve().then(() => console.log("job"));
  requestAnimationFrame((b) => {
    console.log("f3", b > a);
    requestIdleCallback((d) => console.log("idle", d.didTimeout, d.timeRemaining() <= 50));
  });
});
const x = requestAnimationFrame(() => console.log("no"));
requestAnimationFrame(() => console.log("f2"));
cancelAnimationFrame(x);
console.log(typeof x);
cancelIdleCallback(requestIdleCallback(() => console.log("no")));

/* Prints on browser; status 0
number
f1
job
f2
f3 true
idle false true
*/
