// Renders a document as text, in tables that fit the terminal.
#pragma once

#include <cstddef>
#include <string>

#include "support/document.hpp"

namespace tickbench {

struct TextStyle {
  std::size_t width = 0;  ///< 0 for no limit.
  bool colour = false;
};

/// The width of the terminal that a descriptor is open on; 80 if it does not say.
std::size_t terminal_columns(int descriptor);

/// The style for text written to `path`, where "" is standard output.
TextStyle text_style_for(const std::string& path);

std::string render_text(const Document& document, TextStyle style);

}  // namespace tickbench
