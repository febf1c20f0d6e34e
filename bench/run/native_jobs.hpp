// Google Benchmark executables as subjects: ours, the native peers', and users' own.
#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "run/executable.hpp"
#include "run/job.hpp"
#include "run/request.hpp"

namespace tickbench::run {

/// Throws if ours, or one that the user named, cannot list its rows. A peer's failure to do so
/// only skips that peer.
std::vector<Job> native_jobs(const Selection& selection);

/// Where the command `tickbench` has its `tickbench-NAME`: in a build folder or an installation,
/// wherever either has been moved to.
std::filesystem::path bundled_executable(const std::filesystem::path& tickbench,
                                         std::string_view name);

/// What makes such an executable have the rows of this scale.
std::vector<std::string> environment_for(Scale scale);

/// How `run` samples one of its rows.
Sampling sampling_for(Scale scale, Seconds time_limit);

/// Whether this is a library or runtime that tickbench itself measures, and not a user's subject.
bool is_bundled_peer(std::string_view name);

}  // namespace tickbench::run
