#include "js/program.hpp"

#include <js/CompilationAndEvaluation.h>
#include <js/Modules.h>
#include <js/SourceText.h>
#include <js/StableStringChars.h>

#include "js/session.hpp"

namespace tickbench::js {
namespace {

// UTF-16, because SpiderMonkey 102 reads the UTF-8 body of a function as Latin-1.
struct Source {
  Source(JSContext* context, const char* file, std::string_view text, unsigned first_line = 1)
      : options(context), characters(context) {
    options.setFileAndLine(file, first_line);
    const JS::RootedString string(context, to_js(context, text).toString());
    check(characters.initTwoByte(context, string));
    check(units.init(context, characters.twoByteChars(), JS_GetStringLength(string),
                     JS::SourceOwnership::Borrowed));
  }

  JS::CompileOptions options;
  JS::AutoStableStringChars characters;
  JS::SourceText<char16_t> units;
};

JSObject* compile_module(JSContext* context, const char* file, std::string_view text) {
  Source source(context, file, text);
  return JS::CompileModule(context, source.options, source.units);
}

Root keep(JSObject* object) {
  return object != nullptr ? Engine::instance().keep(JS::ObjectValue(*object)) : nullptr;
}

// Takes the pending syntax error, and gives its line.
double take_error(JSContext* context, JS::MutableHandleValue error) {
  check(JS_GetPendingException(context, error));
  JS_ClearPendingException(context);
  if (!error.isObject()) return 0;
  JS::RootedValue line(context);
  check(JS_GetProperty(context, JS::RootedObject(context, &error.toObject()), "lineNumber", &line));
  return line.isNumber() ? line.toNumber() : 0;
}

}  // namespace

JSObject* compile_function(JSContext* context, const char* file, std::string_view body,
                           std::initializer_list<const char*> parameters) {
  Source source(context, file, body, 0);  // The engine puts the parameters on a line of their own.
  JSFunction* function =
      JS::CompileFunction(context, JS::RootedObjectVector(context), source.options, nullptr,
                          parameters.size(), parameters.begin(), source.units);
  return function != nullptr ? JS_GetFunctionObject(function) : nullptr;
}

void Program::compile(const Script& script, trace::LoopKind loop) {
  install_module_hooks();
  std::string text = script.text;
  if (text.starts_with("#!")) text.replace(0, 2, "//");
  const auto as_module = [&] {
    return module_ = keep(compile_module(context_, program_name, text));
  };
  if (script.path.ends_with(".mjs")) return check(as_module() != nullptr);

  if (loop == trace::LoopKind::browser) {
    Source source(context_, program_name, text);
    script_ = JS::Compile(context_, source.options, source.units);
  } else {
    function_ = keep(compile_function(context_, program_name, text,
                                      {"exports", "require", "module", "__filename", "__dirname"}));
  }
  if (script_ != nullptr || function_ != nullptr) return;
  check(!script.path.ends_with(".cjs"));

  // As in Node, a .js file that is valid only as a module is one. If it is neither, the reading
  // that got further has the true error.
  JS::RootedValue script_error(context_);
  JS::RootedValue module_error(context_);
  const double script_line = take_error(context_, &script_error);
  if (as_module()) return;
  const bool is_likelier_module = take_error(context_, &module_error) > script_line;
  JS_SetPendingException(context_, is_likelier_module ? module_error : script_error);
  throw CallFailed{};
}

void Program::run(const JS::CallArgs& call) {
  if (module_) return evaluate(JS::RootedObject(context_, &module_->get().toObject()), call.rval());
  if (!function_) return check(JS_ExecuteScript(context_, script_, call.rval()));
  const JS::RootedValue function(context_, *function_);
  const auto parameters = JS::HandleValueArray::subarray(call, 1, call.length() - 1);
  check(JS::Call(context_, call[0], function, parameters, call.rval()));
}

void Program::evaluate(JS::HandleObject module, JS::MutableHandleValue promise) {
#if MOZJS_MAJOR_VERSION >= 128
  const bool is_linked = JS::ModuleLink(context_, module);
#else
  const bool is_linked = JS::ModuleInstantiate(context_, module);
#endif
  if (!is_linked) {
    Session::of(context_).fail_with_pending_error();
    throw CallFailed{};
  }
  check(JS::ModuleEvaluate(context_, module, promise));
}

JSObject* Program::import(JS::HandleObject request) {
  const JS::RootedValue specifier(
      context_, JS::StringValue(check(JS::GetModuleRequestSpecifier(context_, request))));
  Root& module = imports_[to_utf8(context_, specifier)];
  if (!module) {
    const JS::RootedValue text(
        context_, Session::of(context_).call_hook("moduleSource", JS::HandleValueArray(specifier)));
    module = keep(check(compile_module(context_, "import", to_utf8(context_, text))));
    JS::SetModulePrivate(&module->get().toObject(), specifier);
  }
  return &module->get().toObject();
}

void Program::install_module_hooks() {
  JSRuntime* engine = JS_GetRuntime(context_);
  JS::SetModuleResolveHook(
      engine, [](JSContext* context, JS::HandleValue /*importer*/, JS::HandleObject request) {
        Session& session = Session::of(context);
        JSObject* module = nullptr;
        session.attempt([&] { module = session.program.import(request); });
        return module;
      });
  JS::SetModuleMetadataHook(
      engine, [](JSContext* context, JS::HandleValue specifier, JS::HandleObject meta) {
        JS::RootedValueArray<2> arguments(context);
        arguments[0].set(specifier);
        arguments[1].setObject(*meta);
        Session& session = Session::of(context);
        return session.attempt([&] { session.call_hook("importMeta", arguments); });
      });
  JS::SetModuleDynamicImportHook(engine, [](JSContext* context, JS::HandleValue importer,
                                            JS::HandleObject request, JS::HandleObject promise) {
    Session& session = Session::of(context);
    return session.attempt([&] {
      const JS::RootedObject module(context, session.program.import(request));
      JS::RootedValue evaluation(context);
      session.program.evaluate(module, &evaluation);
      check(JS::FinishDynamicModuleImport(
          context, JS::RootedObject(context, &evaluation.toObject()), importer, request, promise));
    });
  });
}

}  // namespace tickbench::js
