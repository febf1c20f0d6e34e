// tickbench's naming of a row: `workload/subject/size`.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace tickbench::results {

/// Points into the name that it was split from.
struct RowName {
  std::string_view workload, subject;
  std::uint64_t size = 0;

  /// Nothing for a name of any other shape.
  static std::optional<RowName> split(std::string_view name);
};

/// Whether a subject is one of this project's own.
inline bool is_ours(std::string_view subject) { return subject.starts_with("tick."); }

}  // namespace tickbench::results
