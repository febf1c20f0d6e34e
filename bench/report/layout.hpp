#pragma once

#include <string>

#include "report/contests.hpp"
#include "support/document.hpp"
#include "support/terminal.hpp"

namespace tickbench::report {

/// Everything that one file says, the answer first. The machine is `machine_section`'s to describe.
Document run_document(const ResultFile& file);

/// The answer alone, and where to find the rest.
Document answer_document(const ResultFile& file);

/// The processor, compiler, commit and day, as far as the file gives them.
std::string byline(const ResultFile& file);

/// The answer, and as many of the report's tables as fit with it on one screen.
std::string run_summary(const ResultFile& file, TextStyle style);
void print_run_summary(const ResultFile& file);

}  // namespace tickbench::report
