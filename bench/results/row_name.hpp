// tickbench's naming of a row: `workload/subject/size`.
#pragma once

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

/// Whether a subject is one of this project's own.
inline bool is_ours(std::string_view subject) { return subject.starts_with("tick."); }

}  // namespace tickbench::results
