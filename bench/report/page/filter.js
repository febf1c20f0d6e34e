// What the words in the filter box select.

/** JavaScript's names for what the workloads call otherwise. */
const ALIASES = new Map([
  ["processnexttick", "nexttick"],
  ["setimmediate", "immediate"],
  ["settimeout", "timer"],
  ["setinterval", "timerinterval"],
  ["queuemicrotask", "microtask"],
  ["postmessage", "message"],
]);

/** So that nextTick finds next_tick. @param {string} text */
const plain = (text) => text.toLowerCase().replace(/[_.-]/g, "");

/**
 * A text must hold every word, but words for the same part of a name, such as two subjects, are
 * alternatives.
 * @param {string} query
 * @param {string[]} names Of all the benchmarks, with slashes between their parts.
 * @returns {(text: string) => boolean}
 */
export function matcherFor(query, names) {
  const split = names.map((name) => name.split("/"));
  const plainNames = names.map(plain);
  const aliasOf = (/** @type {string} */ word) =>
    plainNames.some((name) => name.includes(word)) ? word : (ALIASES.get(word) ?? word);
  const words = query.split(/[\s,|]+/).map(plain).filter(Boolean).map(aliasOf);

  /** @param {(part: string) => boolean} fits */
  const placeWhere = (fits) => split.find((parts) => parts.some(fits))?.findIndex(fits);
  /** @param {string} word */
  const wholePlace = (word) => placeWhere((part) => plain(part) === word);
  /** @type {Map<number | string, string[]>} */
  const groups = new Map();
  for (const word of words) {
    const place =
      wholePlace(word) ??
      placeWhere((part) => part.split(".").map(plain).includes(word)) ??
      placeWhere((part) => plain(part).includes(word)) ??
      word;
    groups.set(place, [...(groups.get(place) ?? []), word]);
  }
  const alternatives = [...groups.values()].flatMap((group) => {
    const nameOneThing =
      group.some((word) => wholePlace(word) === undefined) &&
      plainNames.some((name) => group.every((word) => name.includes(word)));
    return nameOneThing ? group.map((word) => [word]) : [group];
  });
  return (text) => alternatives.every((group) => group.some((word) => plain(text).includes(word)));
}
