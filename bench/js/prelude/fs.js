// As much of `fs` as the puzzles about the poll phase need. It touches no file: it knows the
// program's own text, and that the program's folder exists.
import { requireCallback } from "./arguments.js";
import { host } from "./host.js";
import { missing, partial } from "./missing.js";
import { promisify } from "./util.js";

export const folder = host.file.slice(0, Math.max(host.file.lastIndexOf("/"), 1));

/** @param {string} call @param {unknown} path @param {string[]} known */
function requireKnown(call, path, known) {
  if (known.includes(String(path))) return;
  host.fail(`fs.${call} cannot reach ${JSON.stringify(String(path))}: a program has no files but its own, __filename`);
}

/** Each request to Node's thread pool comes back in a poll phase of its own. @param {number} count @param {() => void} done */
function afterRequests(count, done) {
  host.io(count > 1 ? () => afterRequests(count - 1, done) : done);
}

/** @param {unknown} path @param {any[]} rest */
function access(path, ...rest) {
  requireCallback(rest.at(-1));
  requireKnown("access", path, [host.file, folder, "."]);
  afterRequests(1, () => rest.at(-1)(null));
}

/** @param {unknown} path @param {any[]} rest */
function stat(path, ...rest) {
  requireCallback(rest.at(-1));
  requireKnown("stat", path, [host.file, folder, "."]);
  const stats = partial("fs.Stats", { isFile: () => path === host.file, isDirectory: () => path !== host.file });
  afterRequests(1, () => rest.at(-1)(null, stats));
}

/** @param {unknown} path @param {any[]} rest */
function readFile(path, ...rest) {
  requireCallback(rest.at(-1));
  requireKnown("readFile", path, [host.file]);
  const encoding = typeof rest[0] === "string" ? rest[0] : rest[0]?.encoding;
  if (encoding && !/^utf-?8$/i.test(encoding)) missing(`the encoding ${encoding}`);
  const content = encoding ? host.source : partial("Buffer", { toString: () => host.source });
  afterRequests(4, () => rest.at(-1)(null, content)); // Open, stat, read and close.
}

export const fsPromises = partial("fs.promises", {
  access: promisify(access),
  stat: promisify(stat),
  readFile: promisify(readFile),
});
export const fs = partial("fs", { access, stat, readFile, promises: fsPromises });
