// The layout of the files in cases/: JSON with short values kept on one line.
const WIDTH = 110;

function layOut(value, indent, prefix) {
  const flat = JSON.stringify(value, null, 1)
    .replace(/([[{])\n */g, "$1")
    .replace(/\n *([\]}])/g, "$1")
    .replace(/\n */g, " ");
  const fits = indent && indent.length + prefix + flat.length <= WIDTH;
  if (typeof value !== "object" || value === null || fits) return flat;
  const inner = indent + "  ";
  if (Array.isArray(value)) return `[\n${value.map((item) => inner + layOut(item, inner, 0)).join(",\n")}\n${indent}]`;
  const pairs = (at) => Object.entries(value).map(([key, item]) => `"${key}": ${layOut(item, at, key.length + 4)}`);
  const isStep = indent && !["node", "node-legacy", "browser"].some((loop) => loop in value);
  return isStep ? `{${pairs(indent).join(", ")}}` : `{\n${pairs(inner).map((pair) => inner + pair).join(",\n")}\n${indent}}`;
}

export const format = (scenario) => layOut(scenario, "", 0) + "\n";
