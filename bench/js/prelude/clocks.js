// Every way to read the time, on the loop's virtual clock, and random numbers that repeat.
import { define, host } from "./host.js";
import { partial } from "./missing.js";

const START = Date.UTC(2025, 0, 1);

export const performance = partial("performance", { now: () => host.now(), timeOrigin: START });

const nanoseconds = () => BigInt(Math.round(host.now() * 1000)) * 1000n;

/** @param {[number, number]} [since] */
export function hrtime([seconds, rest] = [0, 0]) {
  const passed = nanoseconds() - BigInt(seconds) * 1_000_000_000n - BigInt(rest);
  return [Number(passed / 1_000_000_000n), Number(passed % 1_000_000_000n)];
}
hrtime.bigint = nanoseconds;

export function installClocks() {
  const now = () => START + Math.floor(host.now());
  const virtualDate = new Proxy(Date, {
    apply: (Real) => new Real(now()).toString(),
    construct: (Real, values, kind) => Reflect.construct(Real, values.length > 0 ? values : [now()], kind),
  });
  define(Date, { now });
  define(Date.prototype, { constructor: virtualDate });
  define(globalThis, { Date: virtualDate });

  // The same on every loop, so that only the order makes their output differ. This is xorshift32.
  let state = 0x9e3779b9;
  define(Math, {
    random() {
      state ^= state << 13;
      state ^= state >>> 17;
      state ^= state << 5;
      return (state >>> 0) / 2 ** 32;
    },
  });
}
