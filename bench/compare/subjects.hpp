// One subject against another: their rows become the two sides, with `*` for the subject's name.
#pragma once

#include <array>
#include <string>

#include "compare/interleave.hpp"
#include "compare/options.hpp"

namespace tickbench::compare {

// Each keeps the rows that both subjects have and that pass the filter, under any of their names.
// Each throws if that is none.

std::array<ResultFile, 2> sides_of_subjects(const ResultFile& file, const CompareOptions& options);
std::array<Contender, 2> contenders_of_subjects(const Contender& program,
                                                const CompareOptions& options);

}  // namespace tickbench::compare
