process.on("uncaughtException", (e, o) => console.log(e.code, o, e.name));
Promise.reject("text");
(async () => {
  throw new TypeError("t");
})();
setTimeout(() => console.log("on"), 5);

/* Prints on node; status 0
ERR_UNHANDLED_REJECTION unhandledRejection UnhandledPromiseRejection
undefined unhandledRejection TypeError
on
*/

/* Prints on node-legacy; status 0
on
*/
