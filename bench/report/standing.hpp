// The one rule by which every report sets a figure against another.
#pragma once

#include <optional>

#include "support/document.hpp"

namespace tickbench::report {

/// Lower is better.
struct Figure {
  double value;
  std::optional<double> spread;
  double resolution = 0;  ///< A difference no larger than this cannot be measured.

  bool is_noisy() const;
};

struct Standing {
  enum class Rank { ahead, level, behind, too_noisy };

  Rank rank;
  double advantage;  ///< How many times better the first figure is.
};

/// Nothing unless both figures are positive.
std::optional<Standing> standing_of(Figure figure, Figure other);

/// "3.10x faster", "1.20x slower", "level" or "too noisy to rank". Sizes are smaller and larger.
Cell standing_cell(std::optional<Standing> standing, bool is_size = false);

}  // namespace tickbench::report
