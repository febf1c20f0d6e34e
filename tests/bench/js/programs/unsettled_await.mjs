console.log("a");
await new Promise(() => {});
console.log("b");

/* Prints on node; status 13
a
*/
