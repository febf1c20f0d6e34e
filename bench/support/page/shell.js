// What the script of every page needs. Importing it makes the page follow the system's theme.
import { recall } from "./address.js";

/** What render_page put in the page. */
export const pageData = JSON.parse(document.getElementById("data")?.textContent ?? "");

/**
 * Strings among the children become text nodes, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

export const isDark = () => document.documentElement.dataset.theme === "dark";

const prefersDark = matchMedia("(prefers-color-scheme: dark)");

/** The address's theme, or else the system's. Tells the document with a `themechange` event. */
export function showTheme() {
  const dark = recall("theme") === "" ? prefersDark.matches : recall("theme") === "dark";
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  document.dispatchEvent(new Event("themechange"));
}

prefersDark.onchange = showTheme;
showTheme();
