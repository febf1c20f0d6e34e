const { promise, resolve } = Promise.withResolvers();
promise.then(console.log);
resolve(1);
Promise.try(() => 2).then(console.log);
console.log(
  [3, 1].toSorted(),
  [1, 2].at(-1),
  [1, 2].findLast((x) => x < 2),
  Object.groupBy([1, 2], (x) => x % 2),
  structuredClone({ a: new Map([[1, 2]]) }),
  Object.hasOwn({}, "a"),
  (1234.5).toLocaleString("en-US"),
);
Array.fromAsync([1, Promise.resolve(2)]).then(console.log);
class P {
  static #n = 1;
  static {
    console.log(P.#n);
  }
}

/* Prints on node; status 0
[ 1, 3 ] 2 1 [Object: null prototype] { '0': [ 2 ], '1': [ 1 ] } { a: Map(1) { 1 => 2 } } false 1,234.5
1
1
2
[ 1, 2 ]
*/
