// Which thread this is. A plugin has its own copy of the library, and so of every thread_local, so
// the answer comes from the processor's thread register.
#pragma once

namespace tick::detail {

using ThreadId = const void*;

/// Differs between living threads, is never `ThreadId{}`, and stays the same across fork().
inline ThreadId this_thread() noexcept { return __builtin_thread_pointer(); }

}  // namespace tick::detail
