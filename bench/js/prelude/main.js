// Runs before the program, and builds its runtime's globals from the few functions in host.js.
import "./library.js";
import { AbortController, AbortSignal, DOMException } from "./abort.js";
import { requireCallback } from "./arguments.js";
import { installBrowser } from "./browser.js";
import { installClocks, performance } from "./clocks.js";
import { console } from "./console.js";
import { CustomEvent, Event, EventTarget } from "./event_target.js";
import { define, host, isLegacy } from "./host.js";
import { installStandIns } from "./missing.js";
import { importMeta, moduleSource } from "./modules.js";
import { installNode } from "./node.js";
import { installPromises } from "./promises.js";
import { installStacks } from "./stacks.js";

/** @param {() => void} callback */
function queueMicrotask(callback) {
  requireCallback(callback);
  host.queueMicrotask(callback);
}

installStandIns();
installPromises();
installStacks();
installClocks();
define(globalThis, { console });
if (!isLegacy) {
  define(globalThis, {
    AbortController, AbortSignal, CustomEvent, DOMException, Event, EventTarget, performance, queueMicrotask,
    structuredClone: host.clone,
  });
}
host.hooks = { ...(host.loop === "browser" ? installBrowser() : installNode()), moduleSource, importMeta };
