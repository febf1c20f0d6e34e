// Crosses threads in every way that the library offers. Built with a sanitizer and linked to the
// installed library, which has none, it must run clean.
#include <cstdio>
#include <latch>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include <tick/intrusive_inbox.hpp>
#include <tick/mutex_inbox.hpp>
#include <tick/node_loop.hpp>
#if TICK_HAS_MOODYCAMEL
#include <tick/moodycamel_inbox.hpp>
#endif

namespace {

template <tick::TaskInbox Inbox>
using Loop = tick::NodeLoop<tick::RingQueue, tick::SteadyClock, tick::NodeDelay, Inbox>;

constexpr int producers = 6;
constexpr std::size_t posts = 5000;

template <tick::TaskInbox Inbox>
bool delivers_everything(std::size_t capacity) {
  Loop<Inbox> loop;
  std::size_t ran = 0;
  std::vector<std::jthread> threads;
  {
    const auto shared = std::make_shared<tick::BasicRemote<Inbox>>(loop.remote(capacity));
    while (threads.size() < producers) {
      threads.emplace_back([&, shared, own = *shared] {
        for (std::size_t count = 0; count < posts; ++count) {
          const auto task = [&ran, text = std::string(40, 'x')] { ran += text.size() / 40; };
          if (count % 1000 == 999) own.post([&] { loop.trim(); });
          own.post(task);
          shared->post([&] { ++ran; });
          tick::BasicRemote<Inbox>(own).post([&] { ++ran; });
        }
      });
    }
  }
  loop.run();
  return ran == 3 * posts * producers;
}

template <tick::TaskInbox Inbox>
void destroy_while_posting(std::size_t capacity) {
  for (int round = 0; round < 20; ++round) {
    auto loop = std::make_unique<Loop<Inbox>>();
    std::latch started(2);
    const auto post_until_refused = [&](tick::BasicRemote<Inbox> remote) {
      started.count_down();
      while (remote.post([text = std::make_unique<std::string>(40, 'x')] {})) {
        std::this_thread::yield();
      }
    };
    const std::jthread one(post_until_refused, loop->remote(capacity));
    const std::jthread other(post_until_refused, loop->remote(capacity));
    loop->offload([] { return std::string(40, 'x'); });
    started.wait();
    if (round % 2 == 0) loop->run_once();
    loop.reset();
  }
}

template <tick::TaskInbox Inbox>
bool inbox_works() {
  for (const std::size_t capacity : {tick::unbounded, std::size_t{64}}) {
    if (!delivers_everything<Inbox>(capacity)) return false;
    destroy_while_posting<Inbox>(capacity);
  }
  return true;
}

bool workers_work() {
  tick::NodeLoop<> loop;
  int settled = 0;
  for (int count = 0; count < 100; ++count) {
    loop.offload([text = std::string(40, 'x')] { return text + text; })
        .then([&](const std::string& text) { settled += text.size() == 80; });
    loop.read_file("/proc/self/stat").then([&](const std::string& text) {
      settled += text.ends_with('\n');
    });
    loop.read_file("/").catch_error([&] { return ++settled, std::string(); });
  }
  loop.run();
  return settled == 300;
}

}  // namespace

int main() {
  bool works = workers_work() && inbox_works<tick::LaneInbox>() &&
               inbox_works<tick::IntrusiveInbox>() && inbox_works<tick::MutexInbox>();
#if TICK_HAS_MOODYCAMEL
  works = works && inbox_works<tick::MoodycamelInbox>();
#endif
  std::puts(works ? "42" : "something was lost");
}
