// Google Benchmark writes more than JSON allows: bare NaN and Infinity, and in strings whatever
// bytes a program gave it.
#pragma once

#include <string>

namespace tickbench::results {

/// Turns numbers that are not finite into null, and each control character or byte that is not
/// UTF-8 in a string into a private-use character. Every line keeps its number.
std::string repair_json(std::string text);

/// Gives a parsed string its original bytes back, so that a name is the one its program knows.
void restore_bytes(std::string& text);

}  // namespace tickbench::results
