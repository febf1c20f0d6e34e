window.onerror = (m) => {
  console.log(m);
  return true;
};
window.addEventListener("unhandledrejection", (e) => {
  e.preventDefault();
  console.log("unhandled", e.reason);
});
setTimeout(() => {
  throw new Error("x");
}, 20);
Promise.reject(1);
setTimeout(console.log("now"), 0);
setTimeout("console.log('text')", 40);
var g = 1;
console.log(window.g, this === window, typeof process, typeof setImmediate);

/* Prints on browser; status 0
now
1 true undefined undefined
unhandled 1
Uncaught Error: x
text
*/
