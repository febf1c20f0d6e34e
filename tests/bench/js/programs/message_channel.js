const c = new MessageChannel();
c.port1.onmessage = (e) => {
  console.log("msg", e.data);
  Promise.resolve().then(() => console.log("job"));
  if (e.data == 2) c.port1.close();
};
c.port2.postMessage(1);
c.port2.postMessage(2);
queueMicrotask(() => console.log("micro"));
setTimeout(() => console.log("timeout"), 30);

/* Prints on browser; status 0
micro
msg 1
job
msg 2
job
timeout
*/
