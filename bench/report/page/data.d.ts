// The JSON that render/html.cpp puts in the page.

export type Cell = string | [text: string, tone: string];

export interface Section {
  topic: string;
  title: string;
  alignment: string;
  columns: Cell[];
  rows: Cell[][];
  notes: Cell[];
  commands: string[];
}

export interface Entry {
  subject: string;
  label: string;
  role: "peer" | "runtime" | "own" | "choice" | "variant" | "repeat";
  /** If the subject is `tick.<loop>.<queue>`. */
  loop?: string;
  figure: number;
  spread: number | null;
  /** Against the yardstick, in words. */
  standing?: string;
  delays?: number[];
  counters?: Record<string, number | null>;
}

export interface Contest {
  size: number;
  pick?: string;
  yardstick?: [label: string, figure: number];
  entries: Entry[];
}

export interface Workload {
  name: string;
  kind: "throughput" | "latency" | "load" | "clamp" | "memory";
  byQueue: boolean;
  what: string;
  headline: number;
  contests: Contest[];
}

export interface Run {
  name: string;
  byline: string;
  sections: Section[];
  workloads: Workload[];
  others: [name: string, nanoseconds: number, spread: number | null][];
}

export interface Change {
  name: string;
  verdict: string;
  ratio: number;
  interval?: [number, number];
}

export interface History {
  isTime: boolean;
  /** For each benchmark, a point a file. */
  lines: Record<string, [value: number | null, step: "" | "worse" | "better"][]>;
}

/** A report has `runs` and `defaultSubject`; a comparison has `changes` and `threshold`. */
export interface PageData {
  sections: Section[];
  runs?: Run[];
  defaultSubject?: string;
  history?: History;
  changes?: Change[];
  threshold?: number;
}

declare global {
  const Chart: typeof import("chart.js").Chart;
}
