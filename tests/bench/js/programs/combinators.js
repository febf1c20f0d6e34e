const d = (ms, v, no) => new Promise((y, n) => setTimeout(no ? n : y, ms, v));
Promise.all([d(60, 1), 2, d(20, 3)]).then(console.log);
Promise.race([d(100, "a"), d(80, "b", 1)]).catch(console.log);
Promise.allSettled([d(120, 1), d(10, "e", 1)]).then(console.log);
Promise.any([d(140, "x", 1), d(10, "y", 1)]).catch((e) => console.log(e.name, e.errors, e.message));
Promise.all([]).then(console.log);

/* Prints on node, browser; status 0
[]
[ 1, 2, 3 ]
b
[
  { status: 'fulfilled', value: 1 },
  { status: 'rejected', reason: 'e' }
]
AggregateError [ 'x', 'y' ] All promises were rejected
*/
