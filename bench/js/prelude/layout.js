// Where Node breaks the lines of a printed value.

/** @param {string} text The columns that it takes in a terminal. */
export function widthOf(text) {
  if (/^[ -~]*$/.test(text)) return text.length;
  const wide = text.match(/[\p{Emoji_Presentation}\p{sc=Han}\p{sc=Hangul}\u3000-\u30ff\uff01-\uff60]/gu)?.length ?? 0;
  return [...text.replace(/[\p{Mn}\p{Cc}\p{Cf}]/gu, "")].length + wide;
}

/** Sets the short items of a long list in columns, about as wide as high.
 * @param {string[]} items @param {{room: number, alignRight: boolean, hasTail: boolean}} how */
export function inColumns(items, { room, alignRight, hasTail }) {
  const cells = hasTail ? items.slice(0, -1) : items;
  const widths = cells.map((cell) => widthOf(cell) + 2);
  const widest = Math.max(...widths);
  const total = widths.reduce((sum, width) => sum + width);
  if (widest * 3 >= room || (total / widest <= 5 && widest > 8)) return items;
  const typical = Math.max(widest - 3 - Math.sqrt(widest - total / items.length), 1);
  const count = Math.min(Math.round(Math.sqrt(2.5 * typical * cells.length) / typical), Math.floor(room / widest), 12);
  if (count <= 1) return items;

  const columnWidths = Array(count).fill(0);
  widths.forEach((width, index) => (columnWidths[index % count] = Math.max(columnWidths[index % count], width)));
  const rows = [];
  for (let start = 0; start < cells.length; start += count) {
    const row = cells.slice(start, start + count).map((cell, column, { length }) => {
      const gap = " ".repeat(columnWidths[column] - widths[start + column]);
      if (column === length - 1) return alignRight ? gap + cell : cell;
      return alignRight ? `${gap}${cell}, ` : `${cell}, ${gap}`;
    });
    rows.push(row.join(""));
  }
  return hasTail ? [...rows, ...items.slice(-1)] : rows;
}

/** @param {string} open Such as `Map(2) {`. @param {string[]} items @param {string} close
 * @param {{indent: number, room: number, mayJoin: boolean}} how */
export function enclose(open, items, close, { indent, room, mayJoin }) {
  const line = items.join(", ");
  if (mayJoin && line.length + open.length + 12 <= room && !(open + line).includes("\n")) return `${open} ${line} ${close}`;
  const newline = `\n${" ".repeat(indent)}`;
  return `${open}${newline}  ${items.join(`,${newline}  `)}${newline}${close}`;
}

/** The box that console.table draws. @param {string[][]} rows The first holds the headings. */
export function boxed(rows) {
  const widths = rows[0].map((_, column) => rows.reduce((most, row) => Math.max(most, widthOf(row[column])), 0));
  const rule = (/** @type {string} */ [left, middle, right]) =>
    left + widths.map((width) => "─".repeat(width + 2)).join(middle) + right;
  const [headings, ...body] = rows.map(
    (row) => `│ ${row.map((cell, column) => cell + " ".repeat(widths[column] - widthOf(cell))).join(" │ ")} │`);
  return [rule("┌┬┐"), headings, rule("├┼┤"), ...body, rule("└┴┘")].join("\n");
}
