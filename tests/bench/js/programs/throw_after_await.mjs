process.on("uncaughtException", (e) => console.log("uncaught", e));
await null;
let p = Promise.resolve();
for (let i = 0; i < 8; i++) p = p.then(() => console.log("j", i));
throw "x";

/* Prints on node; status 0
j 0
j 1
j 2
j 3
j 4
uncaught x
j 5
j 6
j 7
*/
