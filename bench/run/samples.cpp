#include "run/samples.hpp"

#include <string_view>
#include <utility>

#include "support/json_output.hpp"
#include "workloads/catalog.hpp"

namespace tickbench::run {
namespace {

using nlohmann::json;

std::string_view result_text(const Job& job, const ProcessResult& process) {
  if (job.command.done_marker.empty()) return process.output;
  std::string_view log = process.errors;
  log = log.substr(0, log.find(result_end));
  const std::size_t start = log.rfind(result_start);
  return start == log.npos ? "" : log.substr(start + std::string_view(result_start).size());
}

// Null unless the text is a result file whose first row is timed or has failed.
json parse_result(std::string_view text) {
  constexpr int deepest = 16;
  const auto shallow = [](int depth, json::parse_event_t, json&) { return depth < deepest; };
  try {
    json file = json::parse(text, shallow);
    const json& row = file.at("benchmarks").at(0);
    const bool failed = row.value("error_occurred", false);
    const bool whole =
        failed ? row.at("error_message").is_string() : row.at("real_time").is_number();
    return whole && file.at("context").is_object() ? std::move(file) : json();
  } catch (const json::exception&) {
    return {};
  }
}

json skipped_row(std::string_view reason) { return {{"skipped", true}, {"skip_message", reason}}; }

json failed_row(std::string_view message) {
  return {{"error_occurred", true}, {"error_message", message}};
}

}  // namespace

struct Samples::Data {
  const std::vector<Job>& jobs;
  std::vector<std::vector<json>> rows = decltype(rows)(jobs.size());
  json context = json::object();
  std::size_t processes = 0;
  bool any_failed = false;

  void add_row(std::size_t job, json row) {
    any_failed |= row.value("error_occurred", false);
    row["name"] = row["run_name"] = jobs[job].name;
    row["run_type"] = "iteration";
    rows[job].push_back(std::move(row));
  }
};

Samples::Samples(const std::vector<Job>& jobs) : data_(new Data{jobs}) {
  for (std::size_t job = 0; job < jobs.size(); ++job) {
    if (!jobs[job].skip_reason.empty()) data_->add_row(job, skipped_row(jobs[job].skip_reason));
  }
}

Samples::~Samples() = default;

bool Samples::add(std::size_t job, const ProcessResult& process) {
  const std::size_t identity = data_->processes++;
  json file = parse_result(result_text(data_->jobs[job], process));
  json row = file.is_null() ? json::object() : std::move(file["benchmarks"][0]);
  // A row's own message says more than the exit status that comes with it.
  if (row.value("error_occurred", false)) {
    const std::string message = row["error_message"];
    data_->add_row(job, message.starts_with(skipped_prefix)
                            ? skipped_row(message.substr(skipped_prefix.size()))
                            : failed_row(message));
    return false;
  }
  if (process.end != ProcessResult::End::succeeded || file.is_null()) {
    add_failure(job, "the process " +
                         (process.failure.empty() ? "printed no valid result" : process.failure));
    return false;
  }

  json& context = file["context"];
  // library_build_type describes Debian's Google Benchmark, not our code.
  for (const char* key : {"host_name", "executable", "library_build_type"}) context.erase(key);
  data_->context.insert(context.begin(), context.end());
  for (const char* key : {"family_index", "per_family_instance_index", "repetitions",
                          "repetition_index", "threads"}) {
    row.erase(key);
  }
  row["process"] = identity;
  data_->add_row(job, std::move(row));
  return true;
}

void Samples::add_failure(std::size_t job, const std::string& message) {
  data_->add_row(job, failed_row(message));
}

void Samples::set_context(const std::string& key, const std::string& value) {
  data_->context[key] = value;
}

bool Samples::any_failed() const { return data_->any_failed; }

std::size_t Samples::processes() const { return data_->processes; }

// A row a line: half the size of indented JSON, and still good for grep and diff.
std::string Samples::to_json() const {
  std::string text = "{\n\"context\": " + serialise(data_->context) + ",\n\"benchmarks\": [";
  const char* separator = "\n";
  for (const auto& rows : data_->rows) {
    for (const json& row : rows)
      text.append(std::exchange(separator, ",\n")).append(serialise(row));
  }
  return text + "\n]\n}\n";
}

}  // namespace tickbench::run
