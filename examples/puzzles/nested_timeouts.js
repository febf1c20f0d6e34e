// Zero timeouts inside each other. Node waits 1 ms each time. A browser waits 0 ms six times, and
// then 4 ms.
const start = Date.now();

function nest(depth) {
  setTimeout(() => {
    console.log(`depth ${depth} at ${Date.now() - start} ms`);
    if (depth < 8) nest(depth + 1);
  }, 0);
}

nest(1);
