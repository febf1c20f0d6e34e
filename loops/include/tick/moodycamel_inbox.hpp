// An inbox on moodycamel's ConcurrentQueue, whose header it needs. That queue is itself a queue per
// producer, so giving each remote one, with a token, is its fastest use.
#pragma once

#include <utility>

#include <tick/lock_free_queue.hpp>
#include <tick/popping_inbox.hpp>

// ThreadSanitizer's, if the program has it.
extern "C" [[gnu::weak]] void AnnotateIgnoreWritesBegin(const char* file, int line);
extern "C" [[gnu::weak]] void AnnotateIgnoreWritesEnd(const char* file, int line);

namespace tick {

namespace detail {
/// The queue reuses its blocks behind fences, which ThreadSanitizer does not model.
struct MoodycamelInboxStore : MoodycamelStore {
  void push(Task&& task) {
    const bool sanitized = rarely(AnnotateIgnoreWritesBegin != nullptr);
    if (sanitized) AnnotateIgnoreWritesBegin(nullptr, 0);
    const AtExit end([sanitized] {
      if (sanitized) AnnotateIgnoreWritesEnd(nullptr, 0);
    });
    MoodycamelStore::push(std::move(task));
  }
};
}  // namespace detail

using MoodycamelInbox = PoppingInbox<detail::MoodycamelInboxStore>;

}  // namespace tick
