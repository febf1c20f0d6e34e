// An inbox on moodycamel's ConcurrentQueue, whose header it needs.
#pragma once

#include <tick/lock_free_queue.hpp>
#include <tick/popping_inbox.hpp>

namespace tick {

using MoodycamelInbox = PoppingInbox<detail::MoodycamelStore>;

}  // namespace tick
