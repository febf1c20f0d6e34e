#pragma once

#include <string>

#include "report/contests.hpp"

namespace tickbench::report {

/// A README's chart: the default loop beside the best peer on the main workloads. It is plain SVG,
/// because a README can run no script. Throws if the file has no such pair.
std::string headline_svg(const ResultFile& file);

}  // namespace tickbench::report
