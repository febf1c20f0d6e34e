// The functions on which the prelude builds a runtime. prelude/host.js gives their types.
#pragma once

#include "js/engine.hpp"

namespace tickbench::js {

JSObject* make_natives(JSContext* context);

}  // namespace tickbench::js
