// Every page works without this script. The server alone renders pages; this fetches them in place, so that the
// player plays on, results come while typing, and live parts stay fresh.

const TYPING_PAUSE_MS = 150;
const AGO_REFRESH_MS = 15_000;
const FEED_LENGTH = 10;

const base = document.documentElement.dataset.base;
const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
const relative = new Intl.RelativeTimeFormat("en");
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const one = (selector, root = document) => root.querySelector(selector);

let loading = new AbortController(); // the newest request for a page, which alone may change it
let watching = new AbortController(); // ends the live parts of this page
let shown = location.pathname + location.search;

function announce(text) {
  one("#announce").textContent = text ?? "";
}

function toast(...content) {
  document.dispatchEvent(new CustomEvent("toast", { detail: content }));
}

async function load(url, options = {}) {
  const answer = await fetch(url, { ...options, headers: { "Time-Zone": zone } });
  const page = new DOMParser().parseFromString(await answer.text(), "text/html");
  if (!one("#page", page)) throw new Error(`${answer.status} is not a page`);
  for (const fallback of all("noscript", page)) fallback.remove(); // parsed as if there were no script
  return { page, answer };
}

function newLoad() {
  loading.abort();
  return (loading = new AbortController()).signal;
}

// replace keeps the keyboard's place, and leaves alone a part that has not changed.
function replace(old, fresh) {
  if (!old || !fresh || old.isEqualNode(fresh)) return false;
  const focusable = "a, button, input, summary";
  const place = all(focusable, old).indexOf(document.activeElement);
  const scrolled = one(".scroll", old)?.scrollTop;
  old.replaceWith(fresh);
  if (scrolled) one(".scroll", fresh)?.scrollTo(0, scrolled);
  if (place >= 0) all(focusable, fresh).slice(0, place + 1).at(-1)?.focus({ preventScroll: true });
  return true;
}

async function useStyles(page) {
  const hrefs = (root) => all("link[rel=stylesheet]", root).map((link) => link.getAttribute("href"));
  const wanted = hrefs(page);
  await Promise.all(
    wanted.filter((href) => !hrefs(document).includes(href)).map((href) => new Promise((done) => {
      document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href, onload: done, onerror: done }));
    })),
  );
  return () => all("link[rel=stylesheet]").filter((link) => !wanted.includes(link.getAttribute("href"))).forEach((link) => link.remove());
}

// go shows another page. arrive says how it enters the history, and where it is scrolled to.
async function go(url, options, arrive) {
  const signal = newLoad();
  one("#main").setAttribute("aria-busy", "true");
  try {
    const { page, answer } = await load(url, { ...options, signal });
    const dropOldStyles = await useStyles(page);
    signal.throwIfAborted();
    arrive(answer, () => {
      dropOldStyles();
      one("#page").replaceWith(one("#page", page));
      document.title = page.title;
      document.documentElement.lang = page.documentElement.lang;
    });
    shown = location.pathname + location.search;
    watch();
  } catch {
    if (signal.aborted) return;
    one("#main").removeAttribute("aria-busy");
    if (options.method || document.documentElement.dataset.playing) toast("That did not get through. Please try again.");
    else location.assign(url);
  }
}

function visit(url, options = {}) {
  const { hash } = new URL(url);
  return go(url, options, (answer, swap) => {
    history.replaceState({ scrollY }, "");
    // The answer to a form that failed has no address of its own.
    if (answer.redirected || !options.method) history.pushState(null, "", answer.url + hash);
    swap();
    const target = one("#notice, .notice[tabindex]") ?? (hash && document.getElementById(hash.slice(1)));
    one("#main").focus({ preventScroll: true });
    scrollTo(0, 0);
    if (target) target.scrollIntoView({ block: hash ? "start" : "nearest" }), target.focus();
    announce(document.title);
  });
}

function reload(scrolledTo) {
  return go(location.href, {}, (_, swap) => (swap(), scrollTo(0, scrolledTo ?? scrollY)));
}

// refresh brings up to date the parts that are marked for it, or those given.
async function refresh(selector = "[data-fresh]") {
  const { signal } = watching;
  const from = location.href;
  const { page, answer } = await load(from, { signal }).catch(() => ({}));
  if (!page || signal.aborted || from !== location.href || answer.status === 429 || answer.status >= 500) return;
  if (!answer.ok || Boolean(one("#front")) !== Boolean(one("#front", page))) return reload();
  for (const old of all(selector)) {
    const fresh = page.getElementById(old.id);
    const typing = all("input:not([type=hidden])", old).some((input) => input.value !== input.defaultValue);
    const said = one("[data-announce]", old)?.textContent;
    if (!typing && replace(old, fresh) && said && said !== one("[data-announce]", fresh)?.textContent) announce(one("[data-announce]", fresh)?.textContent);
  }
  one("#page").toggleAttribute("data-has-list", one("#page", page).hasAttribute("data-has-list"));
  document.dispatchEvent(new Event("page"));
}

function address(form) {
  const url = new URL(form.action);
  url.search = new URLSearchParams([...new FormData(form)].filter(([, value]) => value.trim()));
  return url.href;
}

async function searchWhileTyping(form) {
  const url = address(form);
  const signal = newLoad();
  one("#results").setAttribute("aria-busy", "true");
  try {
    const { page } = await load(url, { signal });
    const fresh = one("#results", page);
    const said = one("[data-announce]", fresh)?.textContent;
    one("#results").replaceWith(fresh);
    replace(one("#tabs"), one("#tabs", page));
    document.title = page.title;
    history.replaceState(null, "", url);
    shown = location.pathname + location.search;
    announce(said);
    watch();
  } catch {
    if (signal.aborted) return;
    // Results for other words would mislead.
    const text = "The search did not get through. Press Enter to try again.";
    one("#results").removeAttribute("aria-busy");
    one("#results").replaceChildren(Object.assign(document.createElement("p"), { className: "empty", textContent: text }));
    announce(text);
  }
}

// stay sends a form and shows its outcome, without leaving the page.
async function stay(form, options) {
  const { page } = await load(form.action, options).catch(() => ({}));
  toast((page && (one("#notice", page) ?? one("h1", page)).textContent) ?? "That did not get through. Please try again.");
  if (one("#list") && !one("#keep")) return reload(); // the list has just been made
  await refresh("[data-fresh], #results:has(form)");
  watch();
}

function listen(url, signal, onPlay) {
  const source = new EventSource(url);
  source.onmessage = ({ data }) => onPlay(JSON.parse(data));
  signal.addEventListener("abort", () => source.close());
}

function playRow({ track, station, started_at, start_uncertainty_seconds }) {
  const row = one("#play-row").content.firstElementChild.cloneNode(true);
  const fill = (selector, properties) => Object.assign(one(selector, row), properties);
  fill(".name", { href: `${base}/tracks/${track.id}` });
  fill(".name bdi", { textContent: track.title });
  fill(".artist", { textContent: track.artist_credit });
  fill(".pair a", { href: `${base}/stations/${encodeURIComponent(station.id)}`, textContent: station.name });
  fill(".since span", { textContent: start_uncertainty_seconds === null ? "first heard" : "started" });
  fill("time", { dateTime: started_at, textContent: "just now" });
  fill(".listen bdi", { textContent: station.name });
  Object.assign(fill(".listen", { href: station.stream_url }).dataset, { id: station.id }, station.is_hls && { kind: "hls" });
  return row;
}

// The feed holds still under the pointer or the keyboard, or nobody could hit a link in it.
function feed(list, signal) {
  const pause = Object.assign(one("[data-pause]"), { hidden: false });
  pause.onclick = () => (pause.textContent = list.toggleAttribute("data-paused") ? "Resume" : "Pause");
  listen(list.dataset.feed, signal, (play) => {
    if (list.matches("[data-paused], :has(:focus-visible)") || (list.matches(":hover") && matchMedia("(hover)").matches)) return;
    one("[data-until-fed]")?.remove();
    list.prepend(playRow(play));
    list.firstElementChild.classList.add("arrived");
    all(`:scope > :nth-child(n + ${FEED_LENGTH + 1})`, list).forEach((row) => row.remove());
  });
}

// watch starts this page's live parts. A hidden tab holds no connection, since a browser allows a site only six.
function watch() {
  watching.abort();
  const { signal } = (watching = new AbortController());
  document.dispatchEvent(new Event("page"));
  if (document.hidden) return;
  all("[data-feed]").forEach((list) => feed(list, signal));
  all("[data-events]").forEach((part) => listen(part.dataset.events, signal, () => refresh()));
  (function again() {
    const seconds = one("[data-every]")?.dataset.every;
    if (seconds) setTimeout(() => signal.aborted || refresh().finally(again), seconds * 1000);
  })();
}

// A page left open must not go on saying "just now".
function refreshAgo() {
  for (const time of all("time[data-ago]")) {
    const minutes = Math.floor((Date.now() - new Date(time.dateTime)) / 60_000);
    if (minutes >= 24 * 60) time.textContent = relative.format(-Math.floor(minutes / 24 / 60), "day");
    else if (minutes >= 60) time.textContent = relative.format(-Math.floor(minutes / 60), "hour");
    else if (minutes >= 1) time.textContent = relative.format(-minutes, "minute");
  }
}

let typing;
document.addEventListener("input", ({ target }) => {
  if (!target.form?.matches("[data-live]")) return;
  clearTimeout(typing);
  typing = setTimeout(() => target.isConnected && searchWhileTyping(target.form), TYPING_PAUSE_MS);
});

document.addEventListener("submit", (event) => {
  if (event.defaultPrevented) return;
  const form = event.target;
  event.preventDefault();
  clearTimeout(typing);
  if (form.matches("[data-live]")) return searchWhileTyping(form);
  if (form.method === "get") return visit(address(form));
  const fields = new FormData(form, event.submitter);
  const options = { method: "POST", body: form.enctype === "multipart/form-data" ? fields : new URLSearchParams(fields) };
  if (form.inert) return;
  form.inert = !form.matches("[data-stay]"); // a second press must not send a second code
  (form.matches("[data-stay]") ? stay(form, options) : visit(form.action, options)).finally(() => (form.inert = false));
});

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]:not([target], [download], [data-plain])");
  if (!link || event.defaultPrevented || event.button || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  if (link.origin !== location.origin || link.pathname.endsWith(".json") || (link.hash && link.pathname + link.search === shown)) return;
  event.preventDefault();
  clearTimeout(typing);
  visit(link.href);
});

addEventListener("popstate", ({ state }) => location.pathname + location.search === shown || reload(state?.scrollY ?? 0));
document.addEventListener("visibilitychange", () => (watch(), document.hidden || (one("[data-fresh]") && refresh())));
document.addEventListener("changed", () => one("#list") && refresh());
setInterval(refreshAgo, AGO_REFRESH_MS);
watch();
// The first page was made before the server knew our time zone.
if (one("[data-zone]") && one("[data-zone]").dataset.zone !== zone && !new URL(location.href).searchParams.has("tz")) reload();
