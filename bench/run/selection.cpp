#include "run/selection.hpp"

#include <algorithm>
#include <set>
#include <stdexcept>
#include <utility>

#include "results/row_name.hpp"
#include "support/name_filter.hpp"
#include "workloads/catalog.hpp"

namespace tickbench::run {

using results::RowName;

std::vector<Job> select_jobs(std::vector<Job> jobs, const std::string& filter) {
  const auto wanted = name_filter(filter);
  std::vector<Job> selected;
  std::set<std::string> names;
  std::set<std::string> missing;
  for (Job& job : jobs) {
    if (!wanted(job.name)) continue;
    if (!names.insert(job.name).second) {
      throw std::runtime_error("two benchmarks are named " + job.name +
                               "; give your subject a name of its own");
    }
    if (job.skip_reason.empty() ||
        missing.emplace(RowName::split(job.name).value().subject).second) {
      selected.push_back(std::move(job));
    }
  }
  if (selected.empty()) {
    throw std::runtime_error(
        "no benchmark matches --filter '" + filter +
        "'; `tickbench list` shows the names, and --wide or --sizes adds sizes");
  }
  std::ranges::stable_sort(selected, {}, [](const Job& job) {
    const Descriptor* known = find_workload(RowName::split(job.name).value_or(RowName{}).workload);
    return known != nullptr ? known - catalog().data() : std::ssize(catalog());
  });
  return selected;
}

}  // namespace tickbench::run
