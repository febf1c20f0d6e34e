#include <tick/detail/core/loop_state.hpp>

#include <tick/detail/io/read_file.hpp>

namespace tick::detail {

LoopState::LoopState(const LoopOptions& options) : core_(promises(), options) {}
LoopState::~LoopState() = default;

void LoopState::on_uncaught_exception(Function<std::exception_ptr> handler) {
  core_.errors.on_uncaught = share_handler(std::move(handler));
}

void LoopState::on_unhandled_rejection(Function<std::exception_ptr> handler) {
  core_.errors.on_unhandled = share_handler(std::move(handler));
}

Promise<std::string> LoopState::read_file(std::string path) {
  return offload([file = std::move(path)] { return read_whole_file(file); });
}

}  // namespace tick::detail
