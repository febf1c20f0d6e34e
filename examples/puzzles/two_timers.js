// Two timers that each queue a tick and a promise job. This well-known tutorial example prints
// 1 7 6 8 2 4 3 5 9 11 10 12 on current Node, but not on Node 10.
function tickAndJob(tick, executor, job) {
  process.nextTick(() => console.log(tick));
  new Promise((resolve) => {
    console.log(executor);
    resolve();
  }).then(() => console.log(job));
}

console.log(1);
setTimeout(() => {
  console.log(2);
  tickAndJob(3, 4, 5);
});
tickAndJob(6, 7, 8);
setTimeout(() => {
  console.log(9);
  tickAndJob(10, 11, 12);
});
