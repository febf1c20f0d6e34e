// The descriptors of our workloads, for programs that list or report rows but run none.
#pragma once

#include <span>
#include <string_view>

#include "workloads/harness/descriptor.hpp"
#include "workloads/harness/rows.hpp"

namespace tickbench {

/// In the order of tables.
std::span<const Descriptor> catalog();

/// Null if there is none by that name.
const Descriptor* find_workload(std::string_view name);

}  // namespace tickbench
