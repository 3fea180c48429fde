// Every page works without this script. It adds results while typing and times in the visitor's zone.

const TYPING_PAUSE_MS = 200;
const AGO_REFRESH_MS = 30_000;

const clock = new Intl.DateTimeFormat("en-GB", { timeStyle: "short" });
const day = new Intl.DateTimeFormat("en-GB", { dateStyle: "full" });
const relative = new Intl.RelativeTimeFormat("en");

// The server groups plays by UTC day; the visitor's days begin elsewhere.
function regroup(days) {
  const groups = [];
  for (const time of days.querySelectorAll("time.clock")) {
    const at = new Date(time.dateTime);
    const label = day.format(at);
    time.textContent = clock.format(at);
    if (groups.at(-2)?.textContent !== label) {
      groups.push(
        Object.assign(document.createElement("h3"), { className: "day", textContent: label }),
        Object.assign(document.createElement("ol"), { className: "card" }),
      );
    }
    groups.at(-1).append(time.closest("li"));
  }
  days.replaceChildren(...groups);
  for (const zone of document.querySelectorAll("[data-zone]")) {
    zone.textContent = clock.resolvedOptions().timeZone.replaceAll("_", " ");
  }
}

// A page left open must not go on saying "just now".
function refreshAgo() {
  for (const time of document.querySelectorAll("time[data-ago]")) {
    const minutes = Math.floor((Date.now() - new Date(time.dateTime)) / 60_000);
    if (minutes >= 24 * 60) time.textContent = relative.format(-Math.floor(minutes / 24 / 60), "day");
    else if (minutes >= 60) time.textContent = relative.format(-Math.floor(minutes / 60), "hour");
    else if (minutes >= 1) time.textContent = relative.format(-minutes, "minute");
  }
}

// Fetches the very page that submitting would, so that the server alone renders results.
function searchWhileTyping(form) {
  let timer, pending;

  async function search() {
    const url = new URL(form.action);
    for (const [name, value] of new FormData(form)) {
      if (value.trim()) url.searchParams.set(name, value);
    }
    pending?.abort();
    const { signal } = (pending = new AbortController());
    const results = document.getElementById("results");
    results.setAttribute("aria-busy", "true");
    try {
      const answer = await fetch(url, { signal });
      const page = new DOMParser().parseFromString(await answer.text(), "text/html");
      const fresh = page.getElementById("results");
      if (!fresh) throw new Error(answer.statusText);
      results.replaceWith(fresh);
      document.title = page.title;
      history.replaceState(null, "", url);
      document.getElementById("announce").textContent = fresh.querySelector("[data-announce]")?.textContent ?? "";
    } catch {
      if (signal.aborted) return;
      // Results for other words would mislead.
      const text = "The search did not get through. Press Enter to try again.";
      results.removeAttribute("aria-busy");
      results.replaceChildren(Object.assign(document.createElement("p"), { className: "empty", textContent: text }));
      document.getElementById("announce").textContent = text;
    }
  }

  form.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(search, TYPING_PAUSE_MS);
  });
  form.addEventListener("submit", () => {
    clearTimeout(timer);
    pending?.abort();
  });
}

document.querySelectorAll("[data-days]").forEach(regroup);
document.querySelectorAll("form[data-live]").forEach(searchWhileTyping);
setInterval(refreshAgo, AGO_REFRESH_MS);
