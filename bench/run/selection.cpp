#include "run/selection.hpp"

#include <algorithm>
#include <set>
#include <stdexcept>
#include <utility>

#include "run/name_filter.hpp"
#include "workloads/catalog.hpp"

namespace tickbench {

std::string_view subject_of(std::string_view name) {
  name.remove_prefix(name.find('/') + 1);
  return name.substr(0, name.find('/'));
}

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
    if (job.skip_reason.empty() || missing.emplace(subject_of(job.name)).second) {
      selected.push_back(std::move(job));
    }
  }
  if (selected.empty()) {
    throw std::runtime_error("no benchmark matches --filter '" + filter +
                             "'; `tickbench list` shows the names, and --wide adds sizes");
  }
  std::ranges::stable_sort(selected, {}, [](const Job& job) {
    return find_workload(std::string_view(job.name).substr(0, job.name.find('/')));
  });
  return selected;
}

}  // namespace tickbench
