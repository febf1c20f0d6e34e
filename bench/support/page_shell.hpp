// The frame of every page that we write: one HTML file that needs no network.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

namespace tickbench {

struct Page {
  std::string_view title;      ///< Plain text.
  std::string_view style;      ///< Follows page/base.css.
  std::string_view body{};     ///< Markup of our own.
  std::string_view library{};  ///< A classic script, which runs first.
  std::string_view script;     ///< A module, from tick_embed_script.
};

/// The script gets `data` as `pageData` of page/shell.js.
std::string render_page(const Page& page, const nlohmann::json& data);

}  // namespace tickbench
