#pragma once

#include <string>

#include "report/contests.hpp"
#include "support/document.hpp"

namespace tickbench::report {

/// Everything that one file says, answers first. The machine is `machine_section`'s to describe.
Document run_document(const ResultFile& file);

/// The answers and the problems, without the details.
Document brief_run_document(const ResultFile& file);

/// The processor, compiler, commit and day, as far as the file gives them.
std::string byline(const ResultFile& file);

/// Prints the table that closes a run to standard output. On a terminal it leaves out details
/// that would scroll the answers away.
void print_run_summary(const ResultFile& file);

}  // namespace tickbench::report
