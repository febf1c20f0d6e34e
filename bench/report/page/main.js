// The page's frame: its heading, filter, file menu and theme.
/** @import { PageData, Run, Section } from "./data" */
import { followAddress, recall, remember } from "../../support/page/address.js";
import { element, isDark, pageData, showTheme } from "../../support/page/shell.js";
import { idOf, linkTo, textOf } from "./elements.js";
import { matcherFor } from "./filter.js";
import { comparisonParts, reportParts } from "./views.js";

/** @typedef {(text: string) => boolean} Matcher */

/** @type {PageData} */
const data = pageData;
const runs = data.runs ?? [];
const UNFILTERED = ["machine", "conclusion", "next"];

/** @param {string} key @param {string} value */
function choose(key, value) {
  remember(key, value);
  draw();
}

const filterBox = element("input", {
  type: "search",
  autocomplete: "off",
  placeholder: "Filter by name",
  ariaLabel: "Show only what contains these words",
  oninput: () => choose("filter", filterBox.value),
});
const fileMenu = element("select", {
  ariaLabel: "File",
  autocomplete: "off",
  hidden: runs.length < 2,
  onchange: () => choose("file", runs[fileMenu.selectedIndex].name),
});
fileMenu.append(...runs.map((run) => element("option", {}, run.name)));
const themeButton = element("button", {
  onclick() {
    remember("theme", isDark() ? "light" : "dark");
    showTheme();
  },
});
const subtitle = element("p", { className: "muted" });
const contents = element("nav");
const mainArea = element("main");

const names = [
  ...runs.flatMap(({ workloads, others }) => [
    ...workloads.flatMap(({ name, contests }) =>
      contests.flatMap(({ size, entries }) => entries.map(({ subject }) => `${name}/${subject}/${size}`)),
    ),
    ...others.map(([name]) => name),
  ]),
  ...(data.changes ?? []).map(({ name }) => name),
];

/** @param {Section[]} sections @param {Matcher} matches */
const filterSections = (sections, matches) =>
  sections.flatMap((section) => {
    if (UNFILTERED.includes(section.topic)) return section;
    if (["answer", "worst"].includes(section.topic)) return [];
    const workload = ["details", "clamp"].includes(section.topic) ? section.title.split(":")[0] : "";
    const rows = section.rows.filter((row) => matches([workload, ...row.map(textOf)].join(" ")));
    return rows.length > 0 ? { ...section, rows } : [];
  });

/**
 * @param {Run} run
 * @param {Matcher} matches
 * @returns {Run}
 */
function filterRun(run, matches) {
  const workloads = run.workloads.flatMap((workload) => {
    const contests = workload.contests.flatMap((contest) => {
      const entries = contest.entries.filter(({ subject }) =>
        matches(`${workload.name}/${subject}/${contest.size}`),
      );
      return entries.length > 0 ? { ...contest, entries } : [];
    });
    return contests.length > 0 ? { ...workload, contests } : [];
  });
  const others = run.others.filter(([name]) => matches(name));
  return { ...run, workloads, others, sections: filterSections(run.sections, matches) };
}

function draw() {
  themeButton.textContent = isDark() ? "Light" : "Dark";
  if (filterBox.value !== recall("filter")) filterBox.value = recall("filter");
  fileMenu.selectedIndex = Math.max(0, runs.findIndex(({ name }) => name === recall("file")));
  const query = recall("filter").trim();
  const matches = query === "" ? undefined : matcherFor(query, names);
  const wholeRun = runs.at(fileMenu.selectedIndex);
  const run = wholeRun && matches ? filterRun(wholeRun, matches) : wholeRun;
  const shared = matches ? filterSections(data.sections, matches) : data.sections;
  const parts = (run ? reportParts(run, shared) : comparisonParts(shared)).filter(
    ([, content]) => content.length > 0,
  );

  subtitle.textContent = wholeRun?.byline ?? "";
  contents.replaceChildren(...parts.map(([title]) => linkTo(title)));
  mainArea.replaceChildren(
    ...parts.map(([title, content]) =>
      element("section", { id: idOf(title) }, element("h2", {}, title), ...content),
    ),
  );
  const found = [...shared, ...(run?.sections ?? [])].some(({ topic }) => !UNFILTERED.includes(topic));
  if (matches && !found && !run?.workloads.length) {
    mainArea.prepend(element("p", { role: "status" }, `No match for “${query}”.`));
  }
}

document.body.append(
  element(
    "header",
    {},
    element("div", {}, element("h1", {}, document.title), subtitle),
    element("div", { className: "controls" }, fileMenu, filterBox, themeButton),
  ),
  contents,
  mainArea,
  element(
    "footer",
    { className: "muted" },
    "Charts by Chart.js, © Chart.js Contributors, MIT licence.",
  ),
);
document.addEventListener("themechange", draw);
followAddress(() => {
  showTheme();
  document.getElementById(recall("at"))?.scrollIntoView();
});
