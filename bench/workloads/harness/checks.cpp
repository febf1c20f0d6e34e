#include "workloads/harness/checks.hpp"

namespace tickbench {

void note_out_of_line(SequenceCheck& check, std::uint64_t id) { check.note(id); }

}  // namespace tickbench
