class A {
  x = 1;
  static y = 2;
  get z() {
    return 1;
  }
}
class B extends A {}
class E2 extends Error {
  constructor(m) {
    super(m);
    this.name = "E2";
  }
}
const c = { name: "c" };
c.self = c;
const arr = [1];
arr.push(arr);
const vals = [
  1,
  -0,
  NaN,
  1e21,
  10n,
  "str",
  ["a", "it's", "a\"b'c", "a\nb", "\x00\x1b", "é😀"],
  null,
  undefined,
  true,
  Symbol("s"),
  [Symbol.iterator],
  [],
  {},
  [[]],
  [{}],
  [1, , 3],
  new Array(5),
  [1, 2, 3, 4, 5, 6, 7],
  Array.from({ length: 26 }, (_, i) => i * 7),
  Array.from({ length: 120 }, (_, i) => i),
  Array.from({ length: 30 }, (_, i) => "item" + i),
  "abcdefghijklmnopqrstuvwxyz".split(""),
  Array(8).fill({ a: 1 }),
  Array(7).fill("a long string of some words here"),
  { a: 1, "b-c": 2, 3: 4, $d: 1, [Symbol("k")]: 1 },
  { a: { b: { c: { d: 1 } } } },
  [[[[1]]]],
  [[[[]]]],
  { a: [{ b: [1] }] },
  { a: { b: { c: new A() } } },
  { a: { b: { c: new Map([[1, 2]]) } } },
  { a: { b: { c() {} } } },
  new A(),
  new B(),
  A,
  B,
  class {},
  function f() {},
  () => {},
  async function g() {},
  function* h() {},
  async function* i() {},
  Object.assign(function k() {}, { p: 1 }),
  Math.max,
  function () {}.bind(null),
  new Map(),
  new Set(),
  new Map([
    ["a", 1],
    [{ k: 1 }, [2]],
  ]),
  new Set([1, "a", { b: 2 }]),
  new Set(Array.from({ length: 30 }, (_, i) => i)),
  new WeakMap(),
  new WeakSet(),
  new Date(0),
  new Date(NaN),
  /a+/gi,
  [new Date(1e12), /x/],
  Object.create(null),
  Object.assign(Object.create(null), { a: 1 }),
  Object.create({ a: 1 }),
  new Number(1),
  new String("ab"),
  new Boolean(false),
  Object(1n),
  Object(Symbol("q")),
  new Uint8Array(3),
  new Float64Array([1.5, 2]),
  Object.assign([1, 2], { k: 1 }),
  Promise.resolve(1),
  new Promise(() => {}),
  Promise.resolve({ a: [1] }),
  ((p) => (p.catch(() => {}), p))(Promise.reject("no")),
  Promise.resolve(),
  c,
  arr,
  {
    get a() {
      return 1;
    },
    set b(v) {},
    get c() {
      return 1;
    },
    set c(v) {},
  },
  (function () {
    return arguments;
  })(1, 2),
  (function* () {})(),
  (async function* () {})(),
  [1].values(),
  { [Symbol.toStringTag]: "T" },
  new (class X {
    get [Symbol.toStringTag]() {
      return "Y";
    }
  })(),
  new (class L extends Array {})(2).fill(0),
  Math,
  JSON,
  A.prototype,
  B.prototype,
  Object.prototype,
  { status: "fulfilled", value: "some value that is rather long, to make it wrap around" },
  [
    { status: "fulfilled", value: 1 },
    { status: "rejected", reason: "boom" },
  ],
  { t: "line one is long enough to be split in the output\nline two is also fairly long, is it not" },
  {
    [Symbol.for("nodejs.util.inspect.custom")]() {
      return "custom";
    },
  },
  new ArrayBuffer(2),
  "abc".match(/b/),
  [1.5, 2.25, 100, 3, 4, 5, 6, 7],
  [null, undefined, 1, 2, 3, 4, 5],
  ["日本語", "a", "b", "c", "d", "e", "f"],
];
for (const v of vals) console.log(v);
for (let n = 66; n < 69; n++)
  console.log(
    { k: "x".repeat(n) },
    ["x".repeat(n), 1],
    Object.assign(function f() {}, { k: "x".repeat(n - 14) }),
    new Map([[1, "x".repeat(n - 8)]]),
    { a: { k: "x".repeat(n) } },
  );
console.log("%s|%d|%i|%f|%j|%O|%c|%%|%x", "a", "4.5", 4.5, "1.5", { a: 1 }, { b: 2 }, "css", "extra", 1);
console.log("%s %s", "one");
console.log("100%%");
console.log();
console.log("%s", { a: { b: 1 } }, "%s");
console.log("%s %s %s %s", [1, [2]], null, Symbol("x"), {
  toString() {
    return "own";
  },
});
console.log(1, "%s", 2);
console.log("%s", new Date(0));
console.log("%s", () => 1);
console.group("G");
console.log("a\nb", { x: 1 });
console.group();
console.info("deep");
console.groupEnd();
console.groupEnd();
console.count();
console.count("k");
console.count();
console.countReset();
console.count();
console.table([
  { a: 1, b: "x" },
  { a: 22, c: [1] },
]);
console.table([1, "two"]);
console.table({ r: { a: 1 } });
console.table(new Map([["k", 1]]));
console.table([
  [1, 2],
  [3, 4],
]);
console.dir({ a: { b: { c: { d: 1 } } } }, { depth: null });
const bare = (e) => {
  e.stack = `${e.name}: ${e.message}`;
  return e;
};
console.log(
  bare(new Error("x")),
  [bare(new TypeError("t"))],
  bare(Object.assign(new Error("c"), { code: "E" })),
  bare(new E2("m")),
  bare(new Error("o", { cause: 1 })),
  bare(new (class MyError extends Error {})("q")),
  bare(new AggregateError([1], "agg")),
);
process.stdout.write("no ");
process.stdout.write("newline");
console.log("!");

/* Prints on node; status 0
1
-0
NaN
1e+21
10n
str
[ 'a', "it's", `a"b'c`, 'a\nb', '\x00\x1B', 'é😀' ]
null
undefined
true
Symbol(s)
[ Symbol(Symbol.iterator) ]
[]
{}
[ [] ]
[ {} ]
[ 1, <1 empty item>, 3 ]
[ <5 empty items> ]
[
  1, 2, 3, 4,
  5, 6, 7
]
[
    0,   7,  14,  21,  28,  35,  42,
   49,  56,  63,  70,  77,  84,  91,
   98, 105, 112, 119, 126, 133, 140,
  147, 154, 161, 168, 175
]
[
   0,  1,  2,  3,  4,  5,  6,  7,  8,  9, 10, 11,
  12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23,
  24, 25, 26, 27, 28, 29, 30, 31, 32, 33, 34, 35,
  36, 37, 38, 39, 40, 41, 42, 43, 44, 45, 46, 47,
  48, 49, 50, 51, 52, 53, 54, 55, 56, 57, 58, 59,
  60, 61, 62, 63, 64, 65, 66, 67, 68, 69, 70, 71,
  72, 73, 74, 75, 76, 77, 78, 79, 80, 81, 82, 83,
  84, 85, 86, 87, 88, 89, 90, 91, 92, 93, 94, 95,
  96, 97, 98, 99,
  ... 20 more items
]
[
  'item0',  'item1',  'item2',
  'item3',  'item4',  'item5',
  'item6',  'item7',  'item8',
  'item9',  'item10', 'item11',
  'item12', 'item13', 'item14',
  'item15', 'item16', 'item17',
  'item18', 'item19', 'item20',
  'item21', 'item22', 'item23',
  'item24', 'item25', 'item26',
  'item27', 'item28', 'item29'
]
[
  'a', 'b', 'c', 'd', 'e', 'f',
  'g', 'h', 'i', 'j', 'k', 'l',
  'm', 'n', 'o', 'p', 'q', 'r',
  's', 't', 'u', 'v', 'w', 'x',
  'y', 'z'
]
[
  { a: 1 }, { a: 1 },
  { a: 1 }, { a: 1 },
  { a: 1 }, { a: 1 },
  { a: 1 }, { a: 1 }
]
[
  'a long string of some words here',
  'a long string of some words here',
  'a long string of some words here',
  'a long string of some words here',
  'a long string of some words here',
  'a long string of some words here',
  'a long string of some words here'
]
{ '3': 4, a: 1, 'b-c': 2, '$d': 1, Symbol(k): 1 }
{ a: { b: { c: [Object] } } }
[ [ [ [Array] ] ] ]
[ [ [ [] ] ] ]
{ a: [ { b: [Array] } ] }
{ a: { b: { c: [A] } } }
{ a: { b: { c: [Map] } } }
{ a: { b: { c: [Function: c] } } }
A { x: 1 }
B { x: 1 }
[class A] { y: 2 }
[class B extends A]
[class (anonymous)]
[Function: f]
[Function (anonymous)]
[AsyncFunction: g]
[GeneratorFunction: h]
[AsyncGeneratorFunction: i]
[Function: k] { p: 1 }
[Function: max]
[Function: bound ]
Map(0) {}
Set(0) {}
Map(2) { 'a' => 1, { k: 1 } => [ 2 ] }
Set(3) { 1, 'a', { b: 2 } }
Set(30) {
  0,
  1,
  2,
  3,
  4,
  5,
  6,
  7,
  8,
  9,
  10,
  11,
  12,
  13,
  14,
  15,
  16,
  17,
  18,
  19,
  20,
  21,
  22,
  23,
  24,
  25,
  26,
  27,
  28,
  29
}
WeakMap { <items unknown> }
WeakSet { <items unknown> }
1970-01-01T00:00:00.000Z
Invalid Date
/a+/gi
[ 2001-09-09T01:46:40.000Z, /x/ ]
[Object: null prototype] {}
[Object: null prototype] { a: 1 }
{}
[Number: 1]
[String: 'ab']
[Boolean: false]
[BigInt: 1n]
[Symbol: Symbol(q)]
Uint8Array(3) [ 0, 0, 0 ]
Float64Array(2) [ 1.5, 2 ]
[ 1, 2, k: 1 ]
Promise { 1 }
Promise { <pending> }
Promise { { a: [ 1 ] } }
Promise { <rejected> 'no' }
Promise { undefined }
<ref *1> { name: 'c', self: [Circular *1] }
<ref *1> [ 1, [Circular *1] ]
{ a: [Getter], b: [Setter], c: [Getter/Setter] }
[Arguments] { '0': 1, '1': 2 }
Object [Generator] {}
Object [AsyncGenerator] {}
Object [Array Iterator] {}
{ Symbol(Symbol.toStringTag): 'T' }
X [Y] {}
L(2) [ 0, 0 ]
Object [Math] {}
Object [JSON] {}
{}
A {}
[Object: null prototype] {}
{
  status: 'fulfilled',
  value: 'some value that is rather long, to make it wrap around'
}
[
  { status: 'fulfilled', value: 1 },
  { status: 'rejected', reason: 'boom' }
]
{
  t: 'line one is long enough to be split in the output\n' +
    'line two is also fairly long, is it not'
}
custom
ArrayBuffer { [Uint8Contents]: <00 00>, [byteLength]: 2 }
[ 'b', index: 1, input: 'abc', groups: undefined ]
[
  1.5, 2.25, 100, 3,
    4,    5,   6, 7
]
[ null, undefined, 1, 2, 3, 4, 5 ]
[ '日本語', 'a', 'b', 'c', 'd', 'e', 'f' ]
{
  k: 'xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx'
} [
  'xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx',
  1
] [Function: f] {
  k: 'xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx'
} Map(1) {
  1 => 'xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx'
} {
  a: {
    k: 'xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx'
  }
}
{
  k: 'xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx'
} [
  'xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx',
  1
] [Function: f] {
  k: 'xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx'
} Map(1) {
  1 => 'xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx'
} {
  a: {
    k: 'xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx'
  }
}
{
  k: 'xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx'
} [
  'xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx',
  1
] [Function: f] {
  k: 'xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx'
} Map(1) {
  1 => 'xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx'
} {
  a: {
    k: 'xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx'
  }
}
a|4.5|4|1.5|{"a":1}|{ b: 2 }||%|%x extra 1
one %s
100%%

{ a: [Object] } %s
[ 1, [Array] ] null Symbol(x) own
1 %s 2
1970-01-01T00:00:00.000Z
() => 1
G
  a
  b { x: 1 }
    deep
default: 1
k: 1
default: 2
default: 1
┌─────────┬────┬─────┬───────┐
│ (index) │ a  │ b   │ c     │
├─────────┼────┼─────┼───────┤
│ 0       │ 1  │ 'x' │       │
│ 1       │ 22 │     │ [ 1 ] │
└─────────┴────┴─────┴───────┘
┌─────────┬────────┐
│ (index) │ Values │
├─────────┼────────┤
│ 0       │ 1      │
│ 1       │ 'two'  │
└─────────┴────────┘
┌─────────┬───┐
│ (index) │ a │
├─────────┼───┤
│ r       │ 1 │
└─────────┴───┘
┌───────────────────┬─────┬────────┐
│ (iteration index) │ Key │ Values │
├───────────────────┼─────┼────────┤
│ 0                 │ 'k' │ 1      │
└───────────────────┴─────┴────────┘
┌─────────┬───┬───┐
│ (index) │ 0 │ 1 │
├─────────┼───┼───┤
│ 0       │ 1 │ 2 │
│ 1       │ 3 │ 4 │
└─────────┴───┴───┘
{
  a: { b: { c: { d: 1 } } }
}
[Error: x] [ [TypeError: t] ] [Error: c] { code: 'E' } [E2: m] [Error: o] { [cause]: 1 } [MyError: q] [AggregateError: agg] { [errors]: [ 1 ] }
no newline!
*/
