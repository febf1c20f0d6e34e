console.log(await Promise.resolve("detected"));

/* Prints on node; status 0
detected
*/
