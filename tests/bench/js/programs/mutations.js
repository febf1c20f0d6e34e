const el = document.createElement("div");
new MutationObserver((r) => console.log("mutate", r.length)).observe(el, { attributes: true });
el.addEventListener("click", () => {
  console.log("click");
  setTimeout(() => console.log("timeout"));
  Promise.resolve().then(() => console.log("promise"));
  el.setAttribute("a", Math.random());
});
el.click();
el.click();
console.log("end");

/* Prints on browser; status 0
click
click
end
promise
mutate 2
promise
timeout
timeout
*/
