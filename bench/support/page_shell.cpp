#include "support/page_shell.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "embedded/base_style.hpp"
#include "support/escape.hpp"
#include "support/json_output.hpp"

namespace tickbench {

std::string render_page(const Page& page, const Json& data) {
  if (page.script.empty()) {
    throw std::runtime_error("this tickbench writes no HTML: install esbuild and build again");
  }
  return fmt::format(R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{}</title>
<style>
{}{}</style>
</head>
<body>
<noscript>This page needs JavaScript.</noscript>
{}
<script id="data" type="application/json">{}</script>
<script>{}</script>
<script type="module">
{}</script>
</body>
</html>
)",
                     escape_html(page.title), embedded::base_style, page.style, page.body,
                     escape_json_in_script(serialise(data)), page.library, page.script);
}

}  // namespace tickbench
