// What `report` and `compare` share: choosing benchmarks by name, and choosing a format.
#pragma once

#include <span>
#include <string>

#include "report/command.hpp"
#include "report/contests.hpp"
#include "support/document.hpp"

namespace tickbench::report {

/// Checks, before any work, that the output can be written and is none of the inputs.
/// Returns the name of the format.
std::string prepare_output(const OutputOptions& output, std::span<const std::string> inputs);

/// As Markdown if `format` says so, else as text for where `output` leads.
std::string render(const Document& document, const std::string& format,
                   const OutputOptions& output);

/// Keeps the benchmarks whose names match. Throws if that is none in any file.
void apply_filter(std::span<ResultFile> files, const std::string& filter);

[[noreturn]] void throw_nothing_matches(const std::string& filter);

}  // namespace tickbench::report
