// The page's frame: its heading, filter, file menu and theme.
/** @import { PageData, Run, Section } from "./data" */
import { element, isDark, pageData, setTheme } from "../../support/page/shell.js";
import { textOf } from "./elements.js";
import { comparisonParts, reportParts } from "./views.js";

/** @type {PageData} */
const data = pageData;
const runs = data.runs ?? [];

const filterBox = element("input", {
  type: "search",
  placeholder: "Filter: timer libuv",
  ariaLabel: "Show only what contains all these words",
  oninput: () => draw(),
});
const fileMenu = element("select", {
  ariaLabel: "File",
  hidden: runs.length < 2,
  onchange: () => draw(),
});
fileMenu.append(...runs.map((run) => element("option", {}, run.name)));
const themeButton = element("button", {
  onclick: () => setTheme(!isDark()),
});
const subtitle = element("p", { className: "muted" });
const contents = element("nav");
const mainArea = element("main");

/** @param {string} text */
function matches(text) {
  const lower = text.toLowerCase();
  return filterBox.value
    .toLowerCase()
    .split(/\s+/)
    .every((word) => lower.includes(word));
}

/** @param {Section[]} sections */
function filterSections(sections) {
  if (filterBox.value === "") return sections;
  return sections.flatMap((section) => {
    if (section.rows.length === 0 || section.topic === "machine") return section;
    const workload = ["details", "clamp"].includes(section.topic) ? section.title : "";
    const rows = section.rows.filter((row) => matches([workload, ...row.map(textOf)].join(" ")));
    return rows.length > 0 ? { ...section, rows } : [];
  });
}

/**
 * @param {Run} run
 * @returns {Run}
 */
function filterRun(run) {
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
  return { ...run, workloads, others, sections: filterSections(run.sections) };
}

function draw() {
  themeButton.textContent = isDark() ? "Light" : "Dark";
  const run = runs.at(fileMenu.selectedIndex);
  const sections = filterSections(data.sections);
  const changes = (data.changes ?? []).filter(({ name, verdict }) =>
    matches(`${name} ${verdict}`),
  );
  const parts = (
    run
      ? reportParts(filterRun(run), run, sections)
      : comparisonParts(sections, changes, data.threshold ?? 0)
  ).filter(([, content]) => content.length > 0);

  /** @param {string} title */
  const idOf = (title) => title.toLowerCase().replaceAll(" ", "-");
  subtitle.textContent = run ? run.byline || run.name : data.sections[0].title;
  contents.replaceChildren(
    ...parts.map(([title]) => element("a", { href: `#${idOf(title)}` }, title)),
  );
  mainArea.replaceChildren(
    ...parts.map(([title, content]) =>
      element("section", { id: idOf(title) }, element("h2", {}, title), ...content),
    ),
  );
  if (parts.length === 1) mainArea.prepend(element("p", {}, "No benchmark matches the filter."));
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
draw();
