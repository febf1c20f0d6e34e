async function* g() {
  try {
    yield 1;
    yield Promise.resolve(2);
    return Promise.resolve(9);
  } finally {
    console.log("fin");
  }
}
async function* h() {
  yield 5;
  return 1;
}
(async () => {
  for await (const v of g()) console.log("v", v);
  console.log("done");
  for await (const v of g()) break;
  console.log("broke");
  for await (const v of [1, Promise.resolve(2)]) console.log("s", v);
})();
const it = h();
it.next().then(console.log);
it.return(7).then(console.log);
it.next().then(console.log);
let p = Promise.resolve();
for (let i = 0; i < 40; i++) p = p.then(() => console.log("j", i));

/* Prints on node, browser; status 0
j 0
v 1
{ value: 5, done: false }
j 1
{ value: 7, done: true }
{ value: undefined, done: true }
j 2
v 2
j 3
fin
j 4
done
j 5
j 6
j 7
fin
j 8
broke
j 9
j 10
s 1
j 11
j 12
s 2
j 13
j 14
j 15
j 16
j 17
j 18
j 19
j 20
j 21
j 22
j 23
j 24
j 25
j 26
j 27
j 28
j 29
j 30
j 31
j 32
j 33
j 34
j 35
j 36
j 37
j 38
j 39
*/
