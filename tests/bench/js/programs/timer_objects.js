const t = setTimeout(function () {
  console.log("fired", this === t, t.hasRef());
  if (!t.again) {
    t.again = 1;
    setTimeout(() => t.refresh(), 10);
  }
}, 200);
console.log(typeof t, t.constructor.name, typeof +t);
setTimeout(() => console.log("no"), 5000)
  .unref()
  .unref.call({});
const i = setImmediate(() => console.log("imm", i.hasRef()));
console.log(i.constructor.name);
try {
  setTimeout("x");
} catch (e) {
  console.log(e.code, e.message);
}
try {
  process.nextTick();
} catch (e) {
  console.log(e.message);
}
try {
  setTimeout(console.log("now"), 1);
} catch (e) {
  console.log(e.name);
}

/* Prints on node; status 0
object Timeout number
Immediate
ERR_INVALID_ARG_TYPE The "callback" argument must be of type function. Received type string ('x')
The "callback" argument must be of type function. Received undefined
now
TypeError
imm false
fired true true
fired true true
*/
