// An await against a chain of then. Awaiting a promise takes one job, but three on Node 10.
async function inner() {
  console.log("inner");
}

async function outer() {
  console.log("outer start");
  await inner();
  console.log("outer end");
}

console.log("script start");
setTimeout(() => console.log("timeout"), 0);
outer();
new Promise((resolve) => {
  console.log("executor");
  resolve();
})
  .then(() => console.log("then 1"))
  .then(() => console.log("then 2"));
console.log("script end");
