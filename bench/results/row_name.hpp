// tickbench's naming of a row: `workload/subject/size`.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tickbench::results {

/// Points into the name that it was split from.
struct RowName {
  std::string_view workload, subject;
  std::uint64_t size = 0;

  /// Nothing for a name of any other shape.
  static std::optional<RowName> split(std::string_view name);

  /// Who provides the subject: `libuv` for `libuv.cached`.
  std::string_view provider() const { return subject.substr(0, subject.find('.')); }
  /// The key of the context that holds the provider's version.
  std::string version_key() const { return "version_" + std::string(provider()); }
};

/// The native libraries that any release has measured, built here or not. A provider that is
/// neither one of these nor a JavaScript runtime is a user's own.
inline constexpr auto peer_providers = std::to_array<std::string_view>(
    {"asio", "atomic_queue", "boost", "folly", "kj", "libev", "libevent", "libuv", "moodycamel",
     "readerwriterqueue", "tbb"});

/// Whether a subject is one of this project's own.
inline bool is_ours(std::string_view subject) { return subject.starts_with("tick."); }

}  // namespace tickbench::results
