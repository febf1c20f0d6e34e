// SpiderMonkey itself, and the few conversions that its API leaves to a host.
#pragma once

#include <jsapi.h>

#include <cstddef>
#include <list>
#include <memory>
#include <string>
#include <string_view>

namespace tickbench::js {

/// Keeps a value from the garbage collector for as long as a closure holds it.
using Root = std::shared_ptr<const JS::Heap<JS::Value>>;

/// A call into the engine failed. An exception is pending there, unless the run has ended.
struct CallFailed {};

inline void check(bool succeeded) {
  if (!succeeded) throw CallFailed{};
}

template <class Thing>
Thing* check(Thing* made) {
  check(made != nullptr);
  return made;
}

/// A process can start the engine only once, so runs share it. Each has a realm of its own.
class Engine {
 public:
  static Engine& instance();

  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  JSContext* context() const { return context_; }
  JSObject* new_global() const;
  Root keep(const JS::Value& value);

 private:
  Engine();
  ~Engine();

  JSContext* context_ = nullptr;
  // Not PersistentRooted: each minor collection would walk all of those, where a Heap has a
  // barrier.
  std::list<JS::Heap<JS::Value>> kept_;
};

JS::Value to_js(JSContext* context, std::string_view utf8);
std::string to_utf8(JSContext* context, JS::HandleValue value);

/// Of the innermost frame of the stack that lies in the file, or 0.
std::size_t line_in(JSContext* context, JSObject* stack, std::string_view file);

}  // namespace tickbench::js
