// The parts that a report is put together from.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "report/contests.hpp"
#include "results/result_file.hpp"
#include "support/document.hpp"

namespace tickbench::report {

/// What to pick, every choice beside the peers, the clamp, latency and memory: about a row a
/// workload.
Document answer_sections(const Suite& suite);

/// For each API, a column for each of its choices that the rows have, and for each peer.
Document choice_sections(const Suite& suite);

/// Every figure, grouped by workload.
Document detail_sections(const Suite& suite);

/// One workload's every figure.
Section detail_section(const Workload& workload);

/// Failed and skipped benchmarks, and warnings.
Document problem_sections(const ResultFile& file);

/// The machine and the build behind each file.
Section machine_section(std::span<const ResultFile> files);

/// Every benchmark's time in each file.
Section side_by_side_section(std::span<const ResultFile> files);

/// One sentence for each difference of machine or build that makes two files hard to compare.
std::vector<std::string> context_differences(const ResultFile& before, const ResultFile& after);

/// The cell for `advantage`: "3.10x faster" or "1.20x slower".
Cell advantage_cell(std::optional<double> ratio, const char* better = "faster",
                    const char* worse = "slower");

/// The subject's name, starred if it guarantees less.
std::string marked_subject(const Contestant& entry);

}  // namespace tickbench::report
