#include "trace/scenario_reader.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/files.hpp"
#include "support/json_input.hpp"
#include "trace/field.hpp"
#include "trace/json_places.hpp"
#include "trace/limits.hpp"

namespace tickbench::trace {
namespace {

LoopKind loop_named(const std::string& name, const Field& field) {
  for (const LoopKind loop : all_loops) {
    if (name == name_of(loop)) return loop;
  }
  field.fail(fmt::format("{} is not node, node-legacy or browser", shown(name)));
}

JsonText checked_json(const Source& source) {
  // A body is a list in an object. The rest is room for the values in the innermost one.
  check_json(source.text, source.name, 2 * limits::nesting + 20);
  // The parser takes a zero byte for the end, and never looks at what follows.
  if (const std::size_t zero = source.text.find('\0'); zero != std::string::npos) {
    throw error_at(source.text, zero, source.name, "not valid JSON: a zero byte");
  }
  if (const auto offset = offset_of_repeated_key(source.text)) {
    throw error_at(source.text, *offset, source.name, "this key appears twice in its object");
  }
  return JsonText(source.text);
}

}  // namespace

std::vector<Source> read_sources(const std::string& path) {
  std::string text = read_text_file(path, limits::file_bytes);
  std::vector<Source> sources;
  if (!path.ends_with(".jsonl")) {
    sources.push_back({path, std::move(text)});
    return sources;
  }
  for (std::size_t start = 0, number = 1; start < text.size(); ++number) {
    const std::size_t end = std::min(text.find('\n', start), text.size());
    std::string line = text.substr(start, end - start);
    if (line.find_first_not_of(" \t\r") != std::string::npos) {
      sources.push_back({fmt::format("{}:{}", path, number), std::move(line)});
    }
    start = end + 1;
  }
  if (sources.empty()) throw std::runtime_error(path + ": the file is empty");
  return sources;
}

Scenario read_scenario(const Source& source) try {
  const JsonText json = checked_json(source);
  const Field root(json);
  root.require(root.is_object(), "a scenario: an object with \"main\"");
  Scenario scenario;
  for (const auto& [key, field] : root.members()) {
    if (key == "title") {
      scenario.title = field.text();
    } else if (key == "note") {
      field.text();
    } else if (key == "module") {
      scenario.module = field.spelling() == "true";
      field.require(scenario.module || field.spelling() == "false", "true or false");
    } else if (key == "skip") {
      field.for_each_item("a list of loops",
                          [](const Field& item) { loop_named(item.text(), item); });
    } else if (key != "main" && key != "expect") {
      scenario.ignored_fields.push_back(shown(key));
    }
  }
  read_main(root["main"], scenario);
  return scenario;
} catch (const ScenarioError& error) {
  throw locate(source, error);
}

std::map<LoopKind, std::vector<std::string>> read_expectations(const Source& source) try {
  const JsonText json = checked_json(source);
  const Field root(json);
  std::map<LoopKind, std::vector<std::string>> expectations;
  if (!root.has("expect")) return expectations;
  const Field& expect = root["expect"];
  expect.require(expect.is_object(), "an object with the lines of each loop");
  for (const auto& [key, list] : expect.members()) {
    auto& lines = expectations[loop_named(key, expect)];
    list.for_each_item("a list of lines", [&](const Field& line) { lines.push_back(line.text()); });
  }
  return expectations;
} catch (const ScenarioError& error) {
  throw locate(source, error);
}

std::runtime_error locate(const Source& source, const ScenarioError& error) {
  const auto offset = error.place().empty() ? std::nullopt : offset_of(source.text, error.place());
  if (!offset) return std::runtime_error(source.name + ": " + error.what());
  return error_at(source.text, *offset, source.name, error.what());
}

}  // namespace tickbench::trace
