import { createServer } from "node:http";
import sirv from "sirv";

const prefix = "/some/where/";
const files = sirv("dist", { dev: true });

createServer((request, response) => {
  if (!request.url.startsWith(prefix)) return response.writeHead(404).end();
  request.url = request.url.slice(prefix.length - 1);
  files(request, response);
}).listen(Number(process.argv[2]), "127.0.0.1");
