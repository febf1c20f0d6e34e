// Which thread this is. A plugin has its own copy of the library, and so of every thread_local, so
// the answer comes from the C library.
#pragma once

#include <pthread.h>

namespace tick::detail {

using ThreadId = pthread_t;

/// Differs between living threads, is never `ThreadId{}`, and stays the same across fork().
inline ThreadId this_thread() noexcept { return pthread_self(); }

}  // namespace tick::detail
