#include "js/engine.hpp"

#include <js/CharacterEncoding.h>
#include <js/Conversions.h>
#include <js/Initialization.h>
#include <js/SavedFrameAPI.h>
#include <js/Stack.h>

#include <cstdint>
#include <limits>
#include <stdexcept>

#include "js/limits.hpp"

namespace tickbench::js {

Engine& Engine::instance() {
  static Engine engine;
  return engine;
}

Engine::Engine() {
  // The watchdog sets the limit on memory.
  if (JS_Init()) context_ = JS_NewContext(std::numeric_limits<std::uint32_t>::max());
  if (context_ != nullptr) JS_SetNativeStackQuota(context_, limits::stack_bytes);
  if (context_ == nullptr || !JS::InitSelfHostedCode(context_)) {
    throw std::runtime_error("cannot start SpiderMonkey, which reserves 2 GiB of address space");
  }
  JS_AddExtraGCRootsTracer(
      context_,
      [](JSTracer* tracer, void* self) {
        for (auto& value : static_cast<Engine*>(self)->kept_) JS::TraceEdge(tracer, &value, "kept");
      },
      this);
}

Engine::~Engine() {
  JS_DestroyContext(context_);
  JS_ShutDown();
}

JSObject* Engine::new_global() const {
  static constexpr JSClass global_class{
      "Object", JSCLASS_GLOBAL_FLAGS, &JS::DefaultGlobalClassOps, nullptr, nullptr, nullptr};
  return check(JS_NewGlobalObject(context_, &global_class, nullptr, JS::DontFireOnNewGlobalHook,
                                  JS::RealmOptions()));
}

Root Engine::keep(const JS::Value& value) {
  const auto place = kept_.emplace(kept_.end(), value);
  return {&*place, [this, place](const JS::Heap<JS::Value>* /*value*/) { kept_.erase(place); }};
}

JS::Value to_js(JSContext* context, std::string_view utf8) {
  return JS::StringValue(
      check(JS_NewStringCopyUTF8N(context, JS::UTF8Chars(utf8.data(), utf8.size()))));
}

std::string to_utf8(JSContext* context, JS::HandleValue value) {
  const JS::RootedString string(context, check(JS::ToString(context, value)));
  JSLinearString* linear = check(JS_EnsureLinearString(context, string));
  std::string text(JS::GetDeflatedUTF8StringLength(linear), '\0');
  JS::DeflateStringToUTF8Buffer(linear, {text.data(), text.size()});
  return text;
}

std::size_t line_in(JSContext* context, JSObject* stack, std::string_view file) {
  JS::RootedString source(context);
  JS::RootedValue name(context);
  for (JS::RootedObject frame(context, stack); frame != nullptr;) {
    JS::GetSavedFrameSource(context, nullptr, frame, &source);
    name.setString(source);
    if (to_utf8(context, name) == file) {
      std::uint32_t line = 0;
      JS::GetSavedFrameLine(context, nullptr, frame, &line);
      return line;
    }
    JS::GetSavedFrameParent(context, nullptr, JS::RootedObject(context, frame), &frame);
  }
  return 0;
}

}  // namespace tickbench::js
