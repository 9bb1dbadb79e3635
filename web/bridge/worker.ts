// Starts the core in a worker. A call into a part that is missing waits while that part is fetched.

import { serve } from "bindings";
import { fileOf, instantiateMain } from "./parts.ts";

let primary: WebAssembly.Exports = {};

function fetchAndCall(part: string, slot: number, values: unknown[]): unknown {
  const request = new XMLHttpRequest();
  request.open("GET", fileOf(part) ?? "", false);
  request.responseType = "arraybuffer";
  request.send();
  // The part replaces its stand-ins in the table, which is all that is needed of it.
  void new WebAssembly.Instance(new WebAssembly.Module(request.response), { primary });
  return (primary["table"] as WebAssembly.Table).get(slot)(...values);
}

instantiateMain(fetchAndCall)
  .then((exports) => {
    primary = exports;
    serve();
  })
  .catch(reportError);
