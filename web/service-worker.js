// Keeps the page for use offline. The build puts `VERSION` and `FILES` before this text.
/* global VERSION, FILES */

const PREFIX = `slangpad ${registration.scope} `;
const CACHE = PREFIX + VERSION;

addEventListener("install", (event) => {
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(FILES)));
});

addEventListener("activate", (event) => {
  const outdated = (names) => names.filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  const cleared = caches.keys().then((names) => Promise.all(outdated(names).map((name) => caches.delete(name))));
  event.waitUntil(cleared.then(() => clients.claim()));
});

// The page itself comes from the network when it can, so that a new version shows at once. Other files have their
// content's hash in their names.
addEventListener("fetch", (event) => {
  const { request } = event;
  const cached = (key) => caches.match(key, { cacheName: CACHE, ignoreVary: true });
  if (request.mode === "navigate") {
    if (request.url.split(/[?#]/)[0] === registration.scope)
      event.respondWith(fetch(request).catch(() => cached("./")));
  } else if (FILES.some((file) => new URL(file, registration.scope).href === request.url)) {
    event.respondWith(cached(request).then((response) => response ?? fetch(request)));
  }
});
