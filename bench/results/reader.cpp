// Streams a result file's JSON into rows: a tree of 100,000 rows would cost seconds.
#include "results/reader.hpp"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <sstream>
#include <stdexcept>

#include "results/joined_runs.hpp"
#include "results/repair.hpp"
#include "results/row_gatherer.hpp"
#include "support/files.hpp"
#include "support/json_input.hpp"

namespace tickbench::results {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t max_depth = 32;

template <class Value>
using Fields =
    std::initializer_list<std::pair<std::string_view, std::optional<Value> ResultRow::*>>;

const Fields<std::string> text_fields = {{"name", &ResultRow::name},
                                         {"run_name", &ResultRow::run_name},
                                         {"run_type", &ResultRow::run_type},
                                         {"aggregate_name", &ResultRow::aggregate_name},
                                         {"time_unit", &ResultRow::time_unit},
                                         {"label", &ResultRow::label},
                                         {"error_message", &ResultRow::message},
                                         {"skip_message", &ResultRow::message}};
const Fields<double> number_fields = {{"real_time", &ResultRow::real_time},
                                      {"cpu_time", &ResultRow::cpu_time},
                                      {"iterations", &ResultRow::iterations}};
const Fields<double> integer_fields = {{"process", &ResultRow::process},
                                       {"family_index", &ResultRow::family},
                                       {"per_family_instance_index", &ResultRow::instance},
                                       {"threads", &ResultRow::threads},
                                       {"repetitions", &ResultRow::repetitions},
                                       {"repetition_index", &ResultRow::repetition_index}};
const Fields<bool> flag_fields = {{"error_occurred", &ResultRow::failed},
                                  {"skipped", &ResultRow::skipped}};

std::size_t position_in(std::istringstream& stream) {
  return static_cast<std::size_t>(stream.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in));
}

/// The handler that nlohmann::json::sax_parse calls. Throws std::invalid_argument on nonsense.
///
/// A user's counter can have any name, that of a field too. Google Benchmark writes counters after
/// the fields, and always as reals; so a number is a counter unless it is the first to fit a field.
class RunHandler {
 public:
  RunHandler(ResultFile& run, std::istringstream& stream)
      : run_(run), gatherer_(run), stream_(stream) {}

  bool null() {
    if (!in_row()) return check_scalar_fits();
    return field(text_fields) || field(flag_fields) || field(integer_fields) || number(NAN);
  }

  bool number_integer(std::int64_t value) { return integer(static_cast<double>(value)); }
  bool number_unsigned(std::uint64_t value) { return integer(static_cast<double>(value)); }
  bool number_float(double value, const std::string&) { return number(value); }
  bool binary(const nlohmann::json::binary_t&) { return false; }

  bool boolean(bool value) {
    if (!in_row()) return context(value ? "true" : "false");
    return store(flag_fields, value) || field(flag_fields) || check_field_is_unknown();
  }

  bool string(std::string& value) {
    restore_bytes(value);
    if (!in_row()) return context(value);
    return store(text_fields, value) || field(text_fields) || check_field_is_unknown();
  }

  bool key(std::string& name) {
    restore_bytes(name);
    (depth_ == 1 ? section_ : key_) = name;
    return true;
  }

  bool start_object(std::size_t) {
    if (in_row()) check_field_is_unknown();
    if (depth_ == 1) check_scalar_fits();
    ++depth_;
    if (in_row()) row_ = {};
    if (in_context()) context_start_ = position_in(stream_) - 1;
    return true;
  }

  bool end_object() {
    if (in_row()) gatherer_.add(std::move(row_));
    if (in_context()) {
      run_.context_json =
          stream_.view().substr(context_start_, position_in(stream_) - context_start_);
    }
    if (depth_ == 1 && !has_benchmarks_) throw not_results();
    --depth_;
    return true;
  }

  bool start_array(std::size_t) {
    if (in_row()) check_field_is_unknown();
    if (depth_ != 1) check_scalar_fits();
    has_benchmarks_ = has_benchmarks_ || section_ == "benchmarks";
    ++depth_;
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
  bool in_context() const { return depth_ == 2 && section_ == "context"sv; }

  template <class Value>
  std::optional<Value>* field(const Fields<Value>& fields) {
    for (const auto& [name, member] : fields) {
      if (name == key_) return &(row_.*member);
    }
    return nullptr;
  }

  template <class Value>
  bool store(const Fields<Value>& fields, const Value& value) {
    std::optional<Value>* target = field(fields);
    if (target == nullptr || *target) return false;
    *target = value;
    return true;
  }

  bool check_scalar_fits() const {
    if (depth_ == 0 || (depth_ <= 2 && section_ == "benchmarks")) throw not_results();
    return true;
  }

  bool check_field_is_unknown() {
    const char* expected = field(text_fields)                              ? "a string"
                           : field(number_fields) || field(integer_fields) ? "a number"
                           : field(flag_fields)                            ? "true or false"
                                                                           : nullptr;
    if (expected == nullptr) return true;
    throw std::invalid_argument(fmt::format("\"{}\" must be {}", key_, expected));
  }

  bool integer(double value) { return (in_row() && store(integer_fields, value)) || number(value); }

  bool number(double value) {
    if (!in_row()) return context(fmt::format("{}", value));
    if (key_ == "name"sv && !row_.name) check_field_is_unknown();
    if (!store(number_fields, value)) row_.counters.emplace_back(key_, value);
    return true;
  }

  bool context(const std::string& value) {
    if (!in_context()) return check_scalar_fits();
    if (key_ == "tickbench_format" && value != "1") {
      throw std::invalid_argument(fmt::format(
          "tickbench_format is {:.20} and this tickbench reads 1; use a newer tickbench", value));
    }
    run_.context.try_emplace(key_, value);
    return true;
  }

  ResultFile& run_;
  RowGatherer gatherer_;
  std::istringstream& stream_;
  std::size_t depth_ = 0, context_start_ = 0;
  bool has_benchmarks_ = false;
  std::string section_, key_;
  ResultRow row_;
};

ResultFile parse_run(std::istringstream& stream, const std::string& name) {
  const std::size_t start = position_in(stream);
  ResultFile run;
  RunHandler handler(run, stream);
  try {
    if (nlohmann::json::sax_parse(stream, &handler, nlohmann::json::input_format_t::json,
                                  /*strict=*/false)) {
      return run;
    }
  } catch (const std::invalid_argument& error) {
    throw error_at(stream.view(), position_in(stream) - 1, name, error.what());
  }
  throw syntax_error(stream.view(), start + handler.error_position, name, handler.error_message);
}

// Such as Google Benchmark's table or CSV, or its JSON after what the program itself printed.
void refuse_other_formats(std::string_view text, const std::string& name) {
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  if (first == text.npos || text[first] == '{' || text[first] == '[' || text[first] == '\0') return;
  throw error_at(text, first, name,
                 "not valid JSON; to get that from a Google Benchmark program, run it with "
                 "--benchmark_out=FILE --benchmark_out_format=json");
}

}  // namespace

ResultFile parse_results(std::string text, const std::string& name) {
  refuse_other_formats(text, name);
  check_depth(text, name, max_depth);
  std::istringstream stream(repair_json(std::move(text)));
  std::vector<ResultFile> runs;
  do {
    runs.push_back(parse_run(stream, name));
  } while (!(stream >> std::ws).eof());
  ResultFile file = pool_joined_runs(std::move(runs));
  if (file.benchmarks.empty()) throw std::runtime_error(name + ": no benchmarks in the file");
  file.name = name;
  return file;
}

ResultFile read_results(const std::string& path) {
  return parse_results(read_text_file(path, max_result_bytes), path);
}

}  // namespace tickbench::results
