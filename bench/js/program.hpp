// The user's source, compiled as its runtime would: as a CommonJS file, a script or a module.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "js/engine.hpp"
#include "js/run.hpp"

namespace tickbench::js {

/// What stack traces call the user's file. The engine's versions disagree on how to read a name
/// that is not ASCII, so prelude/stacks.js puts the real one in its place.
inline constexpr const char* program_name = "program";

/// Compiles the body of a function. Null leaves the error pending.
JSObject* compile_function(JSContext* context, const char* file, std::string_view body,
                           std::initializer_list<const char*> parameters);

class Program {
 public:
  explicit Program(JSContext* context) : context_(context), script_(context) {}

  /// Throws CallFailed for a syntax error.
  void compile(const Script& script, trace::LoopKind loop);
  bool is_module() const { return module_ != nullptr; }

  /// A CommonJS file takes its `this` and its parameters from the call. A module gives a promise.
  void run(const JS::CallArgs& call);

 private:
  JSObject* import(JS::HandleObject request);
  void evaluate(JS::HandleObject module, JS::MutableHandleValue promise);
  void install_module_hooks();

  JSContext* context_;
  // One of these three is set.
  JS::PersistentRootedScript script_;
  Root function_;
  Root module_;
  std::map<std::string, Root> imports_;
};

}  // namespace tickbench::js
