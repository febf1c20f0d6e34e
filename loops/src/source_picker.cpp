#include <tick/detail/browser/source_picker.hpp>

#include <tuple>

namespace tick::detail {
namespace {

/// A source waits for the tasks already queued when it became ready, and this many more.
constexpr std::uint64_t patience = 32;

}  // namespace

TaskSource SourcePicker::pick_among(unsigned ready, std::size_t backlog) noexcept {
  ++picks_;
  // Among equals, the one served longest ago.
  const auto rank = [&](std::size_t source) {
    const bool starving = serve_by_[source] <= picks_;
    return std::tuple(starving, starving ? 0 : priorities_[source], ~last_served_[source]);
  };
  std::size_t best = sources;
  for (std::size_t source = 0; source < sources; ++source) {
    if ((ready >> source & 1) == 0) continue;
    if ((waiting_ >> source & 1) == 0) serve_by_[source] = picks_ + backlog + patience;
    if (best == sources || rank(source) > rank(best)) best = source;
  }
  waiting_ = ready & ~(1U << best);
  last_served_[best] = picks_;
  return static_cast<TaskSource>(best);
}

}  // namespace tick::detail
