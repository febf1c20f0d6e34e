#pragma once

#include <CLI/CLI.hpp>
#include <algorithm>
#include <memory>
#include <span>
#include <string_view>

#include "replay/command.hpp"

namespace tickbench::cli {

inline void add_record(CLI::App& app, std::span<char*> words, int& exit_status) {
  auto request = std::make_shared<replay::RecordRequest>();
  CLI::App* record = app.add_subcommand(
      "record", "Run a Node program and save what it scheduled, for run --replay");
  record->add_option("--out", request->out, "Where to save the recording")
      ->type_name("FILE")
      ->capture_default_str();
  record->positionals_at_end();
  record->add_option("COMMAND", request->command, "The program and its arguments, after --")
      ->required();
  record->footer(
      "The output and the exit status are the program's. Ctrl-C keeps what has run.\n\n"
      "Examples:\n"
      "  tickbench record --out app.replay -- node app.js\n"
      "  tickbench record --out server.replay -- npm start\n"
      "  tickbench run --replay app.replay --filter replay_app");
  record->callback([request, words, &exit_status] {
    // CLI11 would split an argument such as [a,b].
    const auto mark = std::ranges::find(words, std::string_view("--"));
    if (words.end() - mark > 1 && mark[1] == request->command.front()) {
      request->command.assign(mark + 1, words.end());
    }
    exit_status = replay::record_command(*request);
  });
}

}  // namespace tickbench::cli
