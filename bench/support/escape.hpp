// Keeps users' text as text wherever we write it.
#pragma once

#include <string>
#include <string_view>

namespace tickbench {

/// Spells out control characters (`\n`, `\x1b`), direction overrides and bytes that are not UTF-8.
std::string escape_terminal(std::string_view text);

/// For element content and quoted attributes, in HTML or SVG.
std::string escape_html(std::string_view text);

/// Takes serialised JSON; the result means the same and cannot end its `<script>` element.
std::string escape_json_in_script(std::string_view json);

/// For one line of GitHub-flavoured Markdown, a table cell included.
std::string escape_markdown(std::string_view text);

/// One CSV field, which a spreadsheet will not run as a formula.
std::string escape_csv(std::string_view text);

/// One word of a POSIX shell command.
std::string escape_shell(std::string_view text);

/// A POSIX extended or ECMAScript regular expression that matches just this text.
std::string escape_regex(std::string_view text);

}  // namespace tickbench
