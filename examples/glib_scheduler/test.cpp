// Runs the rules for deferring and timers on GLib's main loop.
#include <glib.h>

#include <map>
#include <utility>

#include <tick/testing/scheduler_suite.hpp>

class GlibScheduler : public tick::testing::Scheduler {
 public:
  GlibScheduler() = default;
  GlibScheduler(const GlibScheduler&) = delete;
  ~GlibScheduler() override { g_main_context_unref(context_); }

  Id defer(Callback callback) override {
    return once(++last_id_, g_idle_source_new(), std::move(callback));
  }
  Id set_timeout(Callback callback, Delay delay) override {
    return once(++last_id_, g_timeout_source_new(delay.count()), std::move(callback));
  }
  Id set_interval(Callback callback, Delay period) override {
    return repeat(++last_id_, callback, period);
  }
  void clear(Id id) override {
    if (const auto entry = sources_.extract(id)) g_source_destroy(entry.mapped());
  }
  void run() override {
    while (!sources_.empty()) g_main_context_iteration(context_, TRUE);
  }

 private:
  Id once(Id id, GSource* source, Callback callback) {
    return attach(id, source, [this, id, callback = std::move(callback)] {
      sources_.erase(id);
      callback();
    });
  }

  // A new timeout for each run. A repeating one would keep its place ahead of the timeouts that its
  // callback sets, which breaks rule 6.
  Id repeat(Id id, const Callback& callback, Delay period) {
    return attach(id, g_timeout_source_new(period.count()), [=, this] {
      callback();
      if (sources_.contains(id)) repeat(id, callback, period);
    });
  }

  Id attach(Id id, GSource* source, Callback callback) {
    const auto call = [](gpointer data) {
      (*static_cast<Callback*>(data))();
      return G_SOURCE_REMOVE;
    };
    const auto destroy = [](gpointer data) { delete static_cast<Callback*>(data); };
    g_source_set_callback(source, call, new Callback(std::move(callback)), destroy);
    g_source_attach(source, context_);
    g_source_unref(source);
    sources_[id] = source;
    return id;
  }

  GMainContext* context_ = g_main_context_new();
  std::map<Id, GSource*> sources_;  // Those that have yet to run. The context owns them.
  Id last_id_ = no_id;
};

TICK_TEST_SCHEDULER(glib, GlibScheduler);
