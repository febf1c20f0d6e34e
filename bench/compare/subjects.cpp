#include "compare/subjects.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <memory>
#include <stdexcept>

#include "report/output.hpp"
#include "support/name_filter.hpp"

namespace tickbench::compare {
namespace {

using NameMap = std::map<std::string, std::string>;

// From starred names to real ones. A subject is a whole part between slashes, so that `libev` is
// not `libevent`; only where no name has such a part is it any piece, as in `BM_sort<list>`.
NameMap rows_of(const std::string& subject, const std::vector<std::string>& names,
                bool is_whole_part) {
  NameMap rows;
  for (const std::string& name : names) {
    const std::size_t at =
        is_whole_part ? ('/' + name + '/').find('/' + subject + '/') : name.find(subject);
    if (at == std::string::npos) continue;
    rows.emplace(std::string(name).replace(at, subject.size(), "*"), name);
  }
  return rows;
}

std::array<NameMap, 2> common_rows(const std::vector<std::string>& names,
                                   const CompareOptions& options) {
  const std::vector<std::string>& subjects = options.subjects;
  const bool are_parts = std::ranges::any_of(
      subjects, [&](const std::string& subject) { return !rows_of(subject, names, true).empty(); });
  std::array<NameMap, 2> all, common;
  for (const std::size_t side : {0U, 1U}) {
    all[side] = rows_of(subjects[side], names, are_parts);
    if (!all[side].empty()) continue;
    throw std::runtime_error(
        fmt::format("--subjects: no benchmark of {} is of '{}'", options.before, subjects[side]));
  }
  std::erase_if(all[0], [&](const auto& row) { return !all[1].contains(row.first); });
  if (all[0].empty()) {
    throw std::runtime_error(
        fmt::format("--subjects: {} and {} have no benchmark in common", subjects[0], subjects[1]));
  }
  const auto matches = name_filter(options.filter);
  for (const auto& [starred, first] : all[0]) {
    const std::string& second = all[1].at(starred);
    if (!matches(starred) && !matches(first) && !matches(second)) continue;
    common[0].emplace(starred, first);
    common[1].emplace(starred, second);
  }
  if (common[0].empty()) report::throw_nothing_matches(options.filter);
  return common;
}

ResultFile with_starred_names(ResultFile file, const NameMap& rows) {
  if (is_suite(file)) file.context.emplace("tickbench_format", "1");  // The names no longer tell.
  NameMap starred_names;
  for (const auto& [starred, name] : rows) starred_names.emplace(name, starred);
  std::erase_if(file.benchmarks,
                [&](const Benchmark& row) { return !starred_names.contains(row.run_name); });
  for (Benchmark& row : file.benchmarks) {
    const std::string& starred = starred_names.at(row.run_name);
    row.name.replace(0, row.run_name.size(), starred);
    row.run_name = starred;
  }
  return file;
}

Contender subject_contender(const Contender& program, const std::string& subject, NameMap names) {
  Contender side{subject, {}, {}, {}, program.context};
  for (const auto& [starred, name] : names) side.benchmarks.push_back(starred);
  const auto rows = std::make_shared<const NameMap>(std::move(names));
  const auto renamed = [rows](std::optional<ResultFile> file) -> std::optional<ResultFile> {
    if (!file) return std::nullopt;
    return with_starred_names(std::move(*file), *rows);
  };
  side.sample = [=, sample = program.sample](std::span<const std::string> starred) {
    std::vector<std::string> real;
    for (const std::string& name : starred) real.push_back(rows->at(name));
    return renamed(sample(real));
  };
  if (!program.sample_mean) return side;
  side.sample_mean = [=, sample_mean = program.sample_mean](Benchmark sampled) {
    sampled.run_name = rows->at(sampled.run_name);
    return renamed(sample_mean(sampled));
  };
  return side;
}

}  // namespace

std::array<ResultFile, 2> sides_of_subjects(const ResultFile& file, const CompareOptions& options) {
  std::vector<std::string> names;
  names.reserve(file.benchmarks.size());
  for (const Benchmark& row : file.benchmarks) names.push_back(row.run_name);
  const auto rows = common_rows(names, options);
  std::array sides = {with_starred_names(file, rows[0]), with_starred_names(file, rows[1])};
  for (const std::size_t side : {0U, 1U}) {
    sides[side].name = options.subjects[side];
    sides[side].context.erase(std::string(results::label_key));
  }
  sides[1].warnings.clear();
  return sides;
}

std::array<Contender, 2> contenders_of_subjects(const Contender& program,
                                                const CompareOptions& options) {
  auto rows = common_rows(program.benchmarks, options);
  return {subject_contender(program, options.subjects[0], std::move(rows[0])),
          subject_contender(program, options.subjects[1], std::move(rows[1]))};
}

}  // namespace tickbench::compare
