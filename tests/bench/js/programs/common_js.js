console.log(this, typeof module, require.main === module);
var v = 1;
console.log(globalThis.v);
function f() {
  return typeof this;
}
console.log(f());
return;
console.log("no");

/* Prints on node; status 0
{} object true
undefined
object
*/
