// The globals and the life of a Node process.
import { listenerErrors } from "./event_target.js";
import { folder } from "./fs.js";
import { define, host, isLegacy } from "./host.js";
import { load, runModule } from "./modules.js";
import { trackRejection } from "./node_rejections.js";
import { timers } from "./node_timers.js";
import { announceExit, exitNow, process, reportUncaught } from "./process.js";

const UNSETTLED_AWAIT = 13;

function runCommonJs() {
  const module = { id: ".", filename: host.file, exports: {} };
  host.runProgram(module.exports, module.exports, Object.assign(load, { main: module }), module, host.file, folder);
}

export function installNode() {
  define(globalThis, { global: globalThis, process, ...timers });
  listenerErrors.report = (error) => host.nextTick(() => {
    throw error;
  });
  let isAwaiting = () => false;
  return {
    main() {
      if (!host.isModule) return runCommonJs();
      if (isLegacy) host.lack("ES modules", 0);
      isAwaiting = runModule({ before: 1, untilThrow: 4 });
    },
    beforeExit: () => process.emit("beforeExit", Number(process.exitCode ?? 0)),
    exit() {
      if (isAwaiting() && process.exitCode === undefined) {
        host.write("Warning: Detected unsettled top-level await\n", true);
        process.exitCode = UNSETTLED_AWAIT;
      }
      host.afterMicrotasks(exitNow);
      announceExit();
    },
    uncaught: reportUncaught,
    rejection: trackRejection,
  };
}
