// The service worker. It keeps one whole release, so that offline a page meets only its own files.
// A new release waits until the old pages are closed, since they may still ask for their workers.

declare const self: ServiceWorkerGlobalScope;
/** The build fills these in. */
declare const FILES: string[];
declare const RELEASE: string;

const prefix = `opscope ${self.registration.scope} `;
const cacheName = prefix + RELEASE;

async function removeOldReleases(): Promise<void> {
  const old = (await caches.keys()).filter((name) => name.startsWith(prefix) && name !== cacheName);
  await Promise.all(old.map((name) => caches.delete(name)));
  await self.clients.claim();
}

async function respond(request: Request): Promise<Response> {
  const cache = await caches.open(cacheName);
  // Every file but the page has a hash in its name, so only the page can be stale.
  if (request.mode !== "navigate") return (await cache.match(request)) ?? fetch(request);
  return fetch(request).catch(async () => (await cache.match("./")) ?? Response.error());
}

self.addEventListener("install", (event) => {
  const requests = [new Request("./", { cache: "reload" }), ...FILES];
  event.waitUntil(caches.open(cacheName).then((cache) => cache.addAll(requests)));
});
self.addEventListener("activate", (event) => event.waitUntil(removeOldReleases()));
self.addEventListener("fetch", (event) => event.respondWith(respond(event.request)));

export {};
