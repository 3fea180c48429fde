// Messages in the corner, a wishlist's alerts on any open page, and turning on push.

const MESSAGE_MS = 7000;
const ALERT_MS = 4 * 60_000; // about a song
const MOST_TOASTS = 3;

const base = document.documentElement.dataset.base;
const toasts = document.getElementById("toasts");
const tabs = new BroadcastChannel(`${base}/alerts`);
const make = (tag, properties, ...children) => {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
};

function toast(content, lasts = MESSAGE_MS, action = "") {
  const box = document.getElementById("toast").content.firstElementChild.cloneNode(true);
  box.firstElementChild.append(...content);
  box.firstElementChild.after(action);
  box.querySelector(".close").onclick = () => box.remove();
  toasts.append(box);
  if (toasts.childElementCount > MOST_TOASTS) toasts.firstElementChild.remove();
  setTimeout(() => box.remove(), lasts);
  return box;
}

function showAlert({ id, play: { station, artist, title, raw_title, started_at } }) {
  if (document.getElementById(id)) return;
  const listen = make("a", { className: "listen", href: station.stream_url, target: "_blank", rel: "noreferrer" },
    make("span", {}, "Listen", make("span", { className: "unseen" }, " to ", make("bdi", {}, station.name))));
  Object.assign(listen.dataset, { id: station.id }, station.is_hls && { kind: "hls" });
  const since = make("time", { dateTime: started_at }, "just now");
  since.dataset.ago = "";
  toast([
    make("bdi", { className: "name" }, title ? `${artist} - ${title}` : raw_title),
    make("span", { className: "meta" }, "started ", since, " on ", make("a", { href: `${base}/stations/${encodeURIComponent(station.id)}` }, make("bdi", {}, station.name))),
  ], ALERT_MS, listen).id = id;
  document.dispatchEvent(new Event("changed"));
}

// One tab holds the connection and tells the others, since a browser allows a site only six.
let listening = false;
async function listenForAlerts() {
  if (listening || !document.querySelector("[data-has-list]")) return;
  listening = true;
  const hold = () => new Promise((ended) => {
    const source = new EventSource(`${base}/wishlist/events`);
    source.onopen = () => (toasts.dataset.listening = "");
    source.onmessage = ({ data }) => {
      showAlert(JSON.parse(data));
      tabs.postMessage(data);
    };
    source.onerror = () => source.readyState === EventSource.CLOSED && ended();
  });
  await (navigator.locks?.request(`${base}/alerts`, hold) ?? hold());
  // The browser gives up after an error page, such as a proxy's while the server restarts.
  setTimeout(() => ((listening = false), listenForAlerts()), 15_000);
}

async function subscribe(form) {
  if ((await Notification.requestPermission()) !== "granted") throw new Error("Notifications are blocked for this site in your browser’s settings.");
  await navigator.serviceWorker.register(`${base}/sw.js`);
  const { pushManager } = await navigator.serviceWorker.ready;
  await (await pushManager.getSubscription())?.unsubscribe(); // it may have expired, or be for another key
  const { endpoint, keys } = (await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: form.dataset.key })).toJSON();
  const answer = await fetch(form.action, { method: "POST", body: new URLSearchParams({ kind: "push", url: endpoint, ...keys }) });
  const page = new DOMParser().parseFromString(await answer.text(), "text/html");
  if (!answer.ok) throw new Error((page.getElementById("notice") ?? page.querySelector("h1")).textContent);
}

async function offerPush() {
  const form = document.getElementById("push");
  if (!form) return;
  const able = "PushManager" in window && "serviceWorker" in navigator;
  const own = able && (await (await navigator.serviceWorker.getRegistration(`${base}/`))?.pushManager.getSubscription());
  form.hidden = [...document.querySelectorAll("[data-push]")].some((row) => row.dataset.push === `on ${own?.endpoint}`);
  form.querySelector("button").disabled = !able;
  form.onsubmit = (event) => {
    event.preventDefault();
    subscribe(form).then(() => toast(["A notification is on its way to confirm it."]), (error) => toast([error.message]))
      .then(() => document.dispatchEvent(new Event("changed")));
  };
}

tabs.onmessage = ({ data }) => (data ? showAlert(JSON.parse(data)) : document.dispatchEvent(new Event("changed")));
document.addEventListener("toast", ({ detail }) => toast(detail));
for (const start of [listenForAlerts, offerPush]) {
  document.addEventListener("page", start);
  start();
}
