// The blocking half of read_file().
#pragma once

#include <string>

namespace tick::detail {

/// Throws std::system_error.
std::string read_whole_file(const std::string& path);

}  // namespace tick::detail
