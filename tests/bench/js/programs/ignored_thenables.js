const t = (n) => ({
  then(r) {
    console.log("then", n);
    r(n);
  },
});
Promise.resolve().then(() => t(1));
Promise.resolve(t(2)).then(console.log);
(async () => console.log(await t(3)))();
(async () => t(4))().then(console.log);
Promise.reject(1).catch(() => t(5));
Promise.resolve().finally(() => t(6));
let p = Promise.resolve();
for (let i = 0; i < 6; i++) p = p.then(() => console.log("j", i));

/* Prints on node, node-legacy, browser; status 0
then 2
then 3
then 4
j 0
then 1
2
3
4
then 5
then 6
j 1
j 2
j 3
j 4
j 5
*/
