// Makes a scenario as small as it can be while it still shows a fault.

/** Every body that differs from this one by a single cut, larger cuts first. */
function* smallerBodies(body) {
  const replace = (index, steps) => [...body.slice(0, index), ...steps, ...body.slice(index + 1)];
  for (let index = body.length - 1; index >= 0; index--) yield replace(index, []);
  for (const [index, step] of body.entries()) {
    for (const [key, value] of Object.entries(step)) {
      if (["name", "else", "on"].includes(key)) yield replace(index, [{ ...step, [key]: undefined }]);
      if (typeof value === "number" && value > 1) yield replace(index, [{ ...step, [key]: Math.floor(value / 2) }]);
      if (!Array.isArray(value)) continue;
      const holdsSteps = !["all", "race", "any", "allSettled"].includes(key);
      if (holdsSteps) yield replace(index, value);
      const smaller = holdsSteps ? smallerBodies(value) : value.map((_, cut) => value.filter((_, at) => at !== cut));
      for (const inner of smaller) yield replace(index, [{ ...step, [key]: inner }]);
    }
  }
}

/** Stops early after `seconds`, with the smallest so far. */
export async function shrink(scenario, stillFails, seconds) {
  const deadline = Date.now() + 1000 * seconds;
  // After a cut that works, go on from the same position: those before it have just failed.
  for (let position = 0, sinceCut = 0; ; ) {
    const candidates = [...smallerBodies(scenario.main)];
    if (sinceCut >= candidates.length || Date.now() > deadline) return scenario;
    const candidate = { ...scenario, main: candidates[(position %= candidates.length)] };
    if (await stillFails(candidate)) {
      scenario = candidate;
      sinceCut = 0;
    } else {
      position++;
      sinceCut++;
    }
  }
}
