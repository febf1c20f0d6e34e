#include "workloads/catalog.hpp"

#include <algorithm>
#include <array>

#include "workloads/all_workloads.hpp"

namespace tickbench {
namespace {

constexpr auto descriptors = []<class... Workloads>(workloads::List<Workloads...>) {
  return std::array{Workloads::about...};
}(workloads::All{});

}  // namespace

std::span<const Descriptor> catalog() { return descriptors; }

const Descriptor* find_workload(std::string_view name) {
  const auto* found = std::ranges::find(descriptors, name, &Descriptor::name);
  return found == descriptors.end() ? nullptr : found;
}

}  // namespace tickbench
