// The std::system_errors that end a wait. All waits share them, so that ending one allocates
// nothing. Only the first call of each can throw.
#pragma once

#include <exception>

namespace tick::detail {

const std::exception_ptr& timed_out_error();
const std::exception_ptr& stopped_error();

}  // namespace tick::detail
