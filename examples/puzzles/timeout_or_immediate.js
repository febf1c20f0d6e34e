// A zero timeout against an immediate. From main the timeout wins once 1 ms has passed. From an I/O
// callback the immediate always wins.
const fs = require("fs");

function work(ms) {
  const end = Date.now() + ms;
  while (Date.now() < end);
}

setTimeout(() => console.log("timeout from main"), 0);
setImmediate(() => console.log("immediate from main"));
fs.readFile(__filename, () => {
  setTimeout(() => console.log("timeout from io"), 0);
  setImmediate(() => console.log("immediate from io"));
  work(1);
});
work(1);
