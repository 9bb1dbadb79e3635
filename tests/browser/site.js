import { once } from "node:events";
import { createServer } from "node:http";
import sirv from "sirv";

const prefix = "/some/where/";

/** Serves dist/ under a sub-path, and nothing outside it. */
export async function serve(port) {
  const files = sirv("dist", { dev: true });
  const server = createServer((request, response) => {
    if (!request.url.startsWith(prefix)) return response.writeHead(404).end();
    request.url = request.url.slice(prefix.length - 1);
    files(request, response);
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${server.address().port}${prefix}`, close: () => server.close() };
}
