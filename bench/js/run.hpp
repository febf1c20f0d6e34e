// Running JavaScript on one of the real loops, and what comes of it.
#pragma once

#include <cstddef>
#include <string>

#include "trace/trace.hpp"

namespace tickbench::js {

struct Script {
  /// Absolute. Its ending says whether this is a module, and nothing opens it.
  std::string path;
  /// UTF-8.
  std::string text;
};

struct Ending {
  enum class Kind {
    exited,  ///< As it would on the real runtime.
    lacked,  ///< It is written for another loop.
    failed,  ///< A syntax error, something that no loop provides, or a limit.
  };

  Kind kind = Kind::exited;
  int status = 0;
  std::string cause{};
  /// Counted from 1, or 0 if it is not known.
  std::size_t line = 0;
};

struct Outcome {
  trace::Trace trace;
  Ending ending;
};

/// Call it from one thread only. `max_steps` bounds the callbacks and jobs.
Outcome run_script(const Script& script, const trace::RunOptions& options);

}  // namespace tickbench::js
