// The browser connects straight to the station, and only once the visitor has pressed Listen.

const base = document.documentElement.dataset.base;
const player = document.getElementById("player");
const part = (name) => player.querySelector(`[data-${name}]`);
const audio = new Audio();

let station; // { id, name, url, kind }
let titles;
let title = "";

// show sets one of the states "connecting", "playing", "stopped" and "unable".
function show(state, line = title) {
  const on = state === "connecting" || state === "playing";
  player.dataset.state = state;
  document.documentElement.dataset.playing = on ? station.id : "";
  part("toggle").ariaLabel = on ? "Stop" : "Play";
  part("line").textContent = line;
  part("ways").hidden = state !== "unable";
  if (state === "unable") document.getElementById("announce").textContent = part("line").parentElement.textContent;
  markButtons();
}

function markButtons() {
  for (const link of document.querySelectorAll("a.listen")) {
    link.classList.toggle("on", link.dataset.id === document.documentElement.dataset.playing);
    link.firstElementChild.firstChild.textContent = link.classList.contains("on") ? "Stop listening" : "Listen";
  }
}

function showTitle(play) {
  title = play.track ? `${play.artist} - ${play.title}` : play.raw_title;
  if (player.dataset.state === "playing") show("playing");
  if (navigator.mediaSession) {
    navigator.mediaSession.metadata = new MediaMetadata({ title: play.title ?? play.raw_title, artist: play.artist ?? "", album: station.name });
  }
}

async function followTitles() {
  const id = encodeURIComponent(station.id);
  const source = (titles = new EventSource(`${base}/v1/events?station=${id}`));
  source.onmessage = ({ data }) => showTitle(JSON.parse(data));
  const answer = await fetch(`${base}/v1/stations/${id}/history?limit=1`).then((r) => r.json()).catch(() => null);
  const newest = answer?.data?.[0];
  const fresh = newest && Date.now() - new Date(newest.confirmed_at) < (2 * newest.poll_interval_seconds + 60) * 1000;
  if (fresh && titles === source && !title) showTitle(newest);
}

// A paused stream would go on downloading, and then resume in the past.
function stop(state = "stopped", line = "Stopped") {
  titles?.close();
  titles = null;
  audio.removeAttribute("src");
  audio.load();
  show(state, line);
}

function whyNot({ url, kind }) {
  if (location.protocol === "https:" && url.startsWith("http:")) return "A secure page cannot play this stream.";
  if (kind === "playlist" || (kind === "hls" && !audio.canPlayType("application/vnd.apple.mpegurl"))) return "This browser cannot play this kind of stream.";
}

function play() {
  const reason = whyNot(station);
  stop();
  if (reason) return show("unable", reason);
  title = "";
  audio.src = station.url;
  show("connecting", "Connecting…");
  audio.play().catch((error) => error.name === "NotAllowedError" && stop()); // the error event reports the rest
  followTitles();
}

audio.onplaying = () => show("playing", title || "Playing");
audio.onwaiting = () => audio.src && show("connecting", "Connecting…");
audio.onerror = () => audio.src && stop("unable", document.querySelector(".demo") ? "The demo’s stations have no sound." : "It would not play here.");
audio.onended = () => stop("stopped", "The stream ended");
audio.onpause = () => audio.src && audio.paused && !audio.ended && !audio.error && stop();

const toggle = () => (document.documentElement.dataset.playing ? stop() : play());
part("toggle").onclick = toggle;
part("close").onclick = () => {
  stop();
  player.hidden = true;
  document.getElementById("main").focus({ preventScroll: true });
};
player.querySelector("input").oninput = ({ target }) => (audio.volume = target.value);
navigator.mediaSession?.setActionHandler("play", () => station && play());

document.addEventListener("page", markButtons);
document.addEventListener("click", (event) => {
  const link = event.target.closest("a.listen");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  player.hidden = false;
  if (station?.id === link.dataset.id) return toggle();
  station = { ...link.dataset, name: link.querySelector("bdi").textContent, url: link.href };
  const page = `${base}/stations/${encodeURIComponent(station.id)}`;
  Object.assign(part("station"), { href: page, textContent: station.name });
  part("open").href = station.url;
  part("m3u").href = `${page}/listen.m3u`;
  play();
});
