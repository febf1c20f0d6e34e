#include "trace/javascript.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>

#include "trace/listing.hpp"
#include "trace/literals.hpp"

namespace tickbench::trace {
namespace {

struct Helper {
  std::string_view name;
  std::string_view node;
  std::string_view browser = node;
};

// One with a name is printed only if the steps call it.
constexpr std::array runtime_helpers{
    Helper{"", "const log = (line) => console.log(line);\n"},
    Helper{"clock", "const clock = () => Number(process.hrtime.bigint()) / 1e6;\n",
           "const clock = () => performance.now();\n"},
    Helper{"now", "const started = clock(), now = () => Math.floor(clock() - started);\n"},
    Helper{"busy", "const busy = (ms) => { for (const end = clock() + ms; clock() < end;); };\n"},
    Helper{"io", "const io = (f) => fs.access('.', f);\n"},
    Helper{"close", "const close = (f) => new (process.binding('pipe_wrap').Pipe)(0).close(f);\n"},
};

constexpr std::array shared_helpers{
    Helper{"handles", "const handles = new Map();\n"},
    Helper{"settlers", "const settlers = new Map();\n"},
    Helper{"nodes", "const nodes = new Map();\n"},
    Helper{"use",
           "const use = (table, name, f) => { if (table.has(name)) f(table.get(name)); };\n"},
    Helper{"promises", R"(const promises = new Map();
const named = (name) => promises.get(name) || log('INVALID: unbound promise ' + name);
)"},
    Helper{"post", R"(const channel = new MessageChannel(), inbox = [];
channel.port1.onmessage = () => inbox.shift()();
const post = (f) => { inbox.push(f); channel.port2.postMessage(0); };
)"},
};

constexpr Helper error_reports{
    "", R"(process.on('uncaughtException', (e) => log('uncaught ' + show(e)));
process.on('unhandledRejection', (e) => log('unhandled ' + show(e)));
)",
    R"(addEventListener('error', (e) => { e.preventDefault(); log('uncaught ' + show(e.error)); });
addEventListener('unhandledrejection', (e) => { e.preventDefault(); log('unhandled ' + show(e.reason)); });
)"};

constexpr std::string_view show_function =
    R"(const show = (v) => Array.isArray(v) ? '[' + v.map(show).join(',') + ']'
  : v instanceof Error ? v.name + (v.errors ? show(v.errors) : '')
  : v && v.status ? v.status + ':' + show(v.status === 'fulfilled' ? v.value : v.reason)
  : String(v);
)";

}  // namespace

std::string to_javascript(const Scenario& scenario, LoopKind loop) {
  const Listing listing = list_steps(scenario);
  std::string program = fmt::format("// {} for {}{}\n'use strict';\n", js_string(scenario.title),
                                    name_of(loop), scenario.module ? ", as an ES module" : "");
  const auto add = [&](const Helper& helper) {
    if (!helper.name.empty() && !listing.helpers.contains(helper.name)) return;
    program += loop == LoopKind::browser ? helper.browser : helper.node;
  };
  if (listing.helpers.contains("io")) {
    program += scenario.module ? "import fs from 'node:fs';\n" : "const fs = require('fs');\n";
  }
  std::for_each(runtime_helpers.begin(), runtime_helpers.end(), add);
  program += "\n// The scenario\n";
  program += show_function;
  add(error_reports);
  std::for_each(shared_helpers.begin(), shared_helpers.end(), add);
  return program + '\n' + listing.code;
}

}  // namespace tickbench::trace
