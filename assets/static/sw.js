// Shows push messages. It caches nothing, so that an opt-out leaves every page at once.

const home = self.registration.scope;
const base = new URL(home).pathname.slice(0, -1);

// Sending the code back shows the server that this subscription is ours.
async function confirm(message) {
  const answer = await fetch(`${home}wishlist/confirm`, { method: "POST", body: new URLSearchParams({ code: message.code }) }).catch(() => null);
  new BroadcastChannel(`${base}/alerts`).postMessage("");
  return answer?.ok ? { ...message, title: "Tuneping alerts are on", body: "This is how you will hear of your songs." } : message;
}

async function notify(message) {
  const { id, title, body, url } = message.code ? await confirm(message) : message;
  await self.registration.showNotification(title, { body, tag: id, icon: `${home}icon-192.png`, data: url ?? `${home}wishlist` });
}

self.addEventListener("install", () => self.skipWaiting());
self.addEventListener("push", (event) => event.waitUntil(notify(event.data.json())));
self.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(self.clients.openWindow(event.notification.data));
});
