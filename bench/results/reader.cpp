// Streams a result file's JSON into rows: a tree of 100,000 rows would cost seconds.
#include <fmt/format.h>
#include <strings.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>
#include <sstream>
#include <stdexcept>

#include "results/accumulator.hpp"
#include "results/result_file.hpp"
#include "support/json_input.hpp"

namespace tickbench::results {
namespace {

using namespace std::string_view_literals;

// Google Benchmark writes bare NaN, Infinity, nan and inf, which are not JSON. Each becomes an
// empty string padded to the same length, so that errors still point at the right place.
void blank_non_finite_numbers(std::string& text) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '"') at = end_of_string(text, at);
    if (text[at] != ':' && text[at] != ',' && text[at] != '[') continue;
    std::size_t start = at + 1;
    while (text[start] > '\0' && text[start] <= ' ') ++start;
    const std::size_t word = start + (text[start] == '-' ? 1 : 0);
    for (const std::string_view spelling : {"infinity"sv, "inf"sv, "nan(ind)"sv, "nan"sv}) {
      if (text[word] < 'A' || strncasecmp(&text[word], spelling.data(), spelling.size()) != 0) {
        continue;
      }
      std::fill_n(&text[start], word - start + spelling.size(), ' ');
      text[start] = text[start + 1] = '"';
      break;
    }
  }
}

template <class Field>
using Fields = std::initializer_list<std::pair<std::string_view, Field ResultRow::*>>;

const Fields<std::string> text_fields = {{"name", &ResultRow::name},
                                         {"run_name", &ResultRow::run_name},
                                         {"run_type", &ResultRow::run_type},
                                         {"aggregate_name", &ResultRow::aggregate_name},
                                         {"time_unit", &ResultRow::time_unit},
                                         {"label", &ResultRow::label},
                                         {"error_message", &ResultRow::message},
                                         {"skip_message", &ResultRow::message}};
const Fields<std::optional<double>> time_fields = {{"real_time", &ResultRow::real_time},
                                                   {"cpu_time", &ResultRow::cpu_time}};
const Fields<double> index_fields = {{"process", &ResultRow::process},
                                     {"family_index", &ResultRow::family},
                                     {"per_family_instance_index", &ResultRow::instance}};
const Fields<bool> flag_fields = {{"error_occurred", &ResultRow::failed},
                                  {"skipped", &ResultRow::skipped}};
constexpr std::array unused_fields = {"iterations"sv, "repetitions"sv, "repetition_index"sv,
                                      "threads"sv, "aggregate_unit"sv};

/// The handler that nlohmann::json::sax_parse calls. Throws std::invalid_argument on nonsense.
class RunHandler {
 public:
  RunHandler(ResultFile& file, Accumulator& builder, std::size_t run)
      : file_(file), builder_(builder), run_(run) {}

  bool null() { return in_row() && field(time_fields) ? number(NAN) : check_scalar_fits(); }
  bool number_integer(std::int64_t value) { return number(static_cast<double>(value)); }
  bool number_unsigned(std::uint64_t value) { return number(static_cast<double>(value)); }
  bool number_float(double value, const std::string&) { return number(value); }
  bool binary(const nlohmann::json::binary_t&) { return false; }

  bool boolean(bool value) {
    if (!in_row()) return context(value ? "true" : "false");
    return store(flag_fields, value) || check_field_is_unknown();
  }

  bool string(const std::string& value) {
    if (!in_row()) return context(value);
    if (store(text_fields, value)) return true;
    return value.empty() && !field(index_fields) ? number(NAN) : check_field_is_unknown();
  }

  bool key(const std::string& name) {
    (depth_ == 1 ? section_ : key_) = name;
    return true;
  }

  bool start_object(std::size_t) {
    if (in_row()) check_field_is_unknown();
    if (depth_ == 1) check_scalar_fits();
    descend();
    if (in_row()) row_ = {};
    return true;
  }

  bool end_object() {
    if (in_row()) builder_.add(std::move(row_), run_);
    if (depth_ == 1 && !has_benchmarks_) throw not_results();
    --depth_;
    return true;
  }

  bool start_array(std::size_t) {
    if (in_row()) check_field_is_unknown();
    if (depth_ != 1) check_scalar_fits();
    has_benchmarks_ = has_benchmarks_ || section_ == "benchmarks";
    descend();
    return true;
  }

  bool end_array() {
    --depth_;
    return true;
  }

  bool parse_error(std::size_t position, const std::string&, const std::exception& error) {
    error_position = position;
    error_message = error.what();
    return false;
  }

  std::size_t error_position = 0;
  std::string error_message;

 private:
  static std::invalid_argument not_results() {
    return std::invalid_argument(
        "not a Google Benchmark result: expected an object with a \"benchmarks\" list of objects");
  }

  bool in_row() const { return depth_ == 3 && section_ == "benchmarks"sv; }

  void descend() {
    if (++depth_ <= max_result_depth) return;
    throw std::invalid_argument(
        fmt::format("nested deeper than the limit of {} levels", max_result_depth));
  }

  template <class Field>
  Field* field(const Fields<Field>& fields) {
    for (const auto& [name, member] : fields) {
      if (name == key_) return &(row_.*member);
    }
    return nullptr;
  }

  template <class Field, std::convertible_to<Field> Value>
  bool store(const Fields<Field>& fields, const Value& value) {
    Field* target = field(fields);
    if (target != nullptr) *target = value;
    return target != nullptr;
  }

  bool check_scalar_fits() const {
    if (depth_ == 0 || (depth_ <= 2 && section_ == "benchmarks")) throw not_results();
    return true;
  }

  bool check_field_is_unknown() {
    const char* expected = field(text_fields)                          ? "a string"
                           : field(time_fields) || field(index_fields) ? "a number"
                           : field(flag_fields)                        ? "true or false"
                                                                       : nullptr;
    if (expected == nullptr) return true;
    throw std::invalid_argument(fmt::format("\"{}\" must be {}", key_, expected));
  }

  bool number(double value) {
    if (!in_row()) return context(fmt::format("{}", value));
    if (store(time_fields, value) || store(index_fields, value)) return true;
    if (std::ranges::find(unused_fields, key_) != unused_fields.end()) return true;
    row_.counters.emplace_back(key_, value);
    return check_field_is_unknown();
  }

  bool context(const std::string& value) {
    if (depth_ != 2 || section_ != "context") return check_scalar_fits();
    if (key_ == "tickbench_format" && value != "1") {
      throw std::invalid_argument(fmt::format(
          "tickbench_format is {:.20} and this tickbench reads 1; use a newer tickbench", value));
    }
    file_.context.try_emplace(key_, value);
    return true;
  }

  ResultFile& file_;
  Accumulator& builder_;
  std::size_t run_;
  std::size_t depth_ = 0;
  bool has_benchmarks_ = false;
  std::string section_, key_;
  ResultRow row_;
};

}  // namespace

ResultFile parse_results(std::string text, const std::string& name) {
  blank_non_finite_numbers(text);
  std::istringstream stream(std::move(text));
  const auto position = [&] {
    return static_cast<std::size_t>(stream.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in));
  };

  ResultFile file;
  file.name = name;
  Accumulator builder(file);
  for (std::size_t run = 0; run == 0 || !(stream >> std::ws).eof(); ++run) {
    const std::size_t start = position();
    RunHandler handler(file, builder, run);
    try {
      if (nlohmann::json::sax_parse(stream, &handler, nlohmann::json::input_format_t::json,
                                    /*strict=*/false)) {
        continue;
      }
    } catch (const std::invalid_argument& error) {
      throw error_at(stream.view(), position() - 1, name, error.what());
    }
    throw syntax_error(stream.view(), start + handler.error_position, name, handler.error_message);
  }
  builder.finish();
  if (file.benchmarks.empty()) throw std::runtime_error(name + ": no benchmarks in the file");
  return file;
}

}  // namespace tickbench::results
