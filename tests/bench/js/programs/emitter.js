const E = require("events");
class M extends E {
  constructor() {
    super();
    process.nextTick(() => this.emit("e", 1));
  }
}
const m = new M();
m.once("e", (v) => console.log("once", v)).on("e", (v) => console.log("on", v));
E.once(m, "e").then(console.log);
Promise.resolve()
  .then(() => console.log("j1"))
  .then(() => console.log("j2"))
  .then(() => console.log("j3"))
  .then(() => console.log("j4"));
try {
  m.emit("error", 1);
} catch (e) {
  console.log(e.code);
}

/* Prints on node; status 1
once 1
on 1
j1
j2
j3
j4
*/
