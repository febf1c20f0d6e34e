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

using nlohmann::json;

LoopKind loop_named(const std::string& name, const Field& field) {
  for (const LoopKind loop : all_loops) {
    if (name == name_of(loop)) return loop;
  }
  field.fail(fmt::format("{} is not node, node-legacy or browser", shown(name)));
}

json parse(const Source& source) {
  // A body is a list in an object. The rest is room for the values in the innermost one.
  json tree = parse_json(source.text, source.name, 2 * limits::nesting + 20);
  // The parser takes a zero byte for the end, and never looks at what follows.
  if (const std::size_t zero = source.text.find('\0'); zero != std::string::npos) {
    throw error_at(source.text, zero, source.name, "not valid JSON: a zero byte");
  }
  if (const auto offset = offset_of_repeated_key(source.text)) {
    throw error_at(source.text, *offset, source.name, "this key appears twice in its object");
  }
  return tree;
}

}  // namespace

std::vector<Source> read_sources(const std::string& path) {
  const std::string text = read_text_file(path, limits::file_bytes);
  if (!path.ends_with(".jsonl")) return {{path, text}};
  std::vector<Source> sources;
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
  const json tree = parse(source);
  const Field root{tree, ""};
  root.require(tree.is_object(), "a scenario: an object with \"main\"");
  Scenario scenario;
  for (const auto& [key, value] : tree.get_ref<const json::object_t&>()) {
    const Field field{value, key};
    if (key == "title") {
      scenario.title = field.text();
    } else if (key == "note") {
      field.text();
    } else if (key == "module") {
      field.require(value.is_boolean(), "true or false");
      scenario.module = value == true;
    } else if (key == "skip") {
      for (std::size_t index = 0; index < field.length("a list of loops"); ++index) {
        loop_named(field.item(index).text(), field.item(index));
      }
    } else if (key != "main" && key != "expect") {
      scenario.ignored_fields.push_back(shown(key));
    }
  }
  scenario.main = read_main(root["main"], scenario.names);
  return scenario;
} catch (const ScenarioError& error) {
  throw locate(source, error);
}

std::map<LoopKind, std::vector<std::string>> read_expectations(const Source& source) try {
  const json tree = parse(source);
  std::map<LoopKind, std::vector<std::string>> expectations;
  if (!tree.contains("expect")) return expectations;
  const Field expect{tree["expect"], "expect"};
  expect.require(expect.value.is_object(), "an object with the lines of each loop");
  for (const auto& [key, ignored] : expect.value.get_ref<const json::object_t&>()) {
    auto& lines = expectations[loop_named(key, expect)];
    const Field list = expect[key];
    for (std::size_t index = 0; index < list.length("a list of lines"); ++index) {
      lines.push_back(list.item(index).text());
    }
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
