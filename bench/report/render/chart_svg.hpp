#pragma once

#include <string>

#include "report/contests.hpp"

namespace tickbench::report {

/// A README's chart: the answer's throughputs and worst losses. It is plain SVG, because a README
/// can run no script. Throws if no design has a peer.
std::string headline_svg(const ResultFile& file);

}  // namespace tickbench::report
