// The everyday methods that are newer than SpiderMonkey 102. Importing this file adds them.
import { define } from "./host.js";

/** @param {object} target @param {Record<string, (this: any, ...values: any[]) => unknown>} methods */
function supply(target, methods) {
  define(target, Object.fromEntries(Object.entries(methods).filter(([name]) => !(name in target))));
}

/** @param {Iterable<unknown>} items @param {(item: unknown, index: number) => unknown} keyOf */
function groupBy(items, keyOf) {
  const groups = new Map();
  [...items].forEach((item, index) => {
    const key = keyOf(item, index);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  });
  return groups;
}

supply(Array.prototype, {
  findLastIndex(test, self) {
    let index = this.length - 1;
    while (index >= 0 && !test.call(self, this[index], index, this)) index--;
    return index;
  },
  findLast(test, self) {
    return this[this.findLastIndex(test, self)];
  },
  toReversed() {
    return [...this].reverse();
  },
  toSorted(compare) {
    return [...this].sort(compare);
  },
  toSpliced(...change) {
    const copy = [...this];
    Reflect.apply(copy.splice, copy, change);
    return copy;
  },
  with(index, value) {
    if (index >= this.length || index < -this.length) throw new RangeError(`Invalid index : ${index}`);
    return this.toSpliced(index, 1, value);
  },
});
supply(Array, {
  async fromAsync(items, convert) {
    const values = [];
    for await (const item of items) values.push(convert ? await convert(item, values.length) : item);
    return values;
  },
});
supply(Map, { groupBy });
supply(Object, {
  groupBy: (items, keyOf) => Object.setPrototypeOf(Object.fromEntries(groupBy(items, keyOf)), null),
});
for (const name of ["dispose", "asyncDispose"]) {
  if (!(name in Symbol)) define(Symbol, { [name]: Symbol(`Symbol.${name}`) });
}
