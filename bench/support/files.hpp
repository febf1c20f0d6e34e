// Reading the files that users give us, and writing ours without ever leaving half of one.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

namespace tickbench {

/// The text of a file, pipe or device ("-" is standard input) as UTF-8 with no byte-order mark.
/// UTF-16 with a mark is converted. Throws, naming the file, past `max_bytes` or if unreadable.
std::string read_text_file(const std::string& path, std::size_t max_bytes);

/// "", "-", or any name for the file that standard output is open on, such as /dev/stdout.
bool is_standard_output(const std::string& path);

/// Throws now if `write_file(path, ...)` could not succeed, so that no work is done in vain.
void check_writable(const std::string& path);

/// Replaces a regular file in one step, keeping its permissions and any link to it.
/// Standard output, pipes and devices are written in place.
void write_file(const std::string& path, std::string_view content);

/// The same for content too large to hold, which `content` hands over piece by piece.
using WritePiece = std::function<void(std::string_view)>;
using Pieces = std::function<void(const WritePiece&)>;
void write_file(const std::string& path, const Pieces& content);

/// Throws if writing `output` would destroy `input`.
void check_distinct(const std::string& output, const std::string& input);

}  // namespace tickbench
