Promise.reject(new Error("r"));
setTimeout(() => console.log("later"), 5);
console.log("main");

/* Prints on node; status 1
main
*/

/* Prints on node-legacy; status 0
main
later
*/

/* Prints on browser; status 1
main
later
*/
