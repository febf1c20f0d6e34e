// Parsing JSON that people hand us: bounded nesting, and errors that name the place.
#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>

namespace tickbench {

/// Throws unless the text is one value. Errors read "name: line L, column C: cause".
void check_json(std::string_view text, const std::string& name, std::size_t max_depth);

/// Throws such an error if the text nests deeper, which would overflow a recursive reader.
void check_depth(std::string_view text, const std::string& name, std::size_t max_depth);

/// The error "name: line L, column C: cause" for the byte at `offset`.
std::runtime_error error_at(std::string_view text, std::size_t offset, const std::string& name,
                            std::string_view cause);

/// Rewords the message of a nlohmann/json parser that stopped after `bytes_read` bytes.
std::runtime_error syntax_error(std::string_view text, std::size_t bytes_read,
                                const std::string& name, std::string_view parser_message);

/// The offset of the quote that closes the string opening at `quote`, or `text.size()`.
std::size_t end_of_string(std::string_view text, std::size_t quote);

}  // namespace tickbench
