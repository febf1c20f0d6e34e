#pragma once

#include <string>
#include <vector>

namespace tickbench::replay {

struct RecordRequest {
  std::string out = "recording.replay";
  std::vector<std::string> command;
};

/// Ends as the program did: with its exit status, or by its signal.
int record_command(const RecordRequest& request);

/// Checks the recordings, and gives the NAME=value entries that make an executable play them.
std::vector<std::string> environment_for(const std::vector<std::string>& recordings);

}  // namespace tickbench::replay
