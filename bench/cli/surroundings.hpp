// Makes a closed descriptor, a closed pipe, a full disk and a lack of memory end every command in
// an orderly way.
#pragma once

namespace tickbench::cli {

inline constexpr int bad_usage_status = 2;

void prepare_surroundings();

/// Throws if anything that was printed could not be written.
void flush_standard_output();

/// Explains the exception that is being handled, and returns the exit status.
int report_current_exception();

}  // namespace tickbench::cli
