// The parts that a report is put together from.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "report/contests.hpp"
#include "report/history.hpp"
#include "results/result_file.hpp"
#include "support/document.hpp"

namespace tickbench::report {

/// How many of each the answer shows at most.
struct Brevity {
  std::size_t designs = 8, losses = 4;
};

/// What every report opens on: each API's designs, a few sentences, and the worst losses.
Document answer_sections(const ResultFile& file, const Suite& suite, Brevity brevity = {});

/// On the clamp, on when the choice stops mattering, and on the replayed programs.
std::vector<Cell> answer_sentences(const Suite& suite);

/// What failed, was skipped or is not ranked, in a line. Empty if nothing.
Cell what_is_missing(const ResultFile& file);

Section loss_section(const Suite& suite);

/// Picks, every choice beside the peers, the clamp, latency and memory: about a row a workload.
Document overview_sections(const Suite& suite);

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

/// Every benchmark's figure in each file, after its trend if there are enough files for one.
Document history_sections(const History& history);

/// One sentence for each difference of machine or build that makes two files hard to compare.
std::vector<std::string> context_differences(const ResultFile& before, const ResultFile& after);

/// What it does, what its size means, and which way is better.
std::string explanation_of(const Workload& workload);

/// The subject's name, starred if it guarantees less, and marked if it is JavaScript.
std::string marked_subject(const Contestant& entry);

/// Without the `tick.` of a choice.
std::string short_subject(const Contestant& entry);

/// What sets it apart from the other designs for an API, such as `ring` or `wheel`.
std::string design_name(const Contestant& entry, Api api);

/// A lead over JavaScript is shown without emphasis.
Cell against_yardstick(const Contest& contest, const Contestant& entry, bool is_size = false);

}  // namespace tickbench::report
