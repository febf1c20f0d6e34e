setTimeout(() => console.log("t"), 20);
Promise.resolve()
  .then(() => console.log("j1"))
  .then(() => console.log("j2"));
console.log(await 1);
await new Promise((r) => setTimeout(r, 40));
console.log("end");

/* Prints on node, browser; status 0
j1
1
j2
t
end
*/
