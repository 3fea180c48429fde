// A client of either npm package, named by the first argument. See job in client.go.
import { json } from "node:stream/consumers";
import { Parser } from "icecast-parser";
import IcecastMetadataStats from "icecast-metadata-stats";

const PATIENCE_MS = 3000;

const read = {
  "icecast-parser": (url) => new Promise((done) => {
    const parser = new Parser({ url, autoUpdate: false });
    const timer = setTimeout(done, PATIENCE_MS);
    const end = (title) => (clearTimeout(timer), done(title));
    parser.on("metadata", (fields) => end(fields.get("StreamTitle"))).on("empty", end).on("error", () => end());
  }),
  "icecast-metadata-stats": async (url) => {
    const stats = new IcecastMetadataStats(url, { sources: ["icy"] });
    let timer;
    const found = await Promise.race([stats.fetch(), new Promise((done) => (timer = setTimeout(done, PATIENCE_MS)))]);
    clearTimeout(timer);
    return found?.icy?.StreamTitle;
  },
}[process.argv[2]];

process.on("uncaughtException", () => {}).on("unhandledRejection", () => {}); // both throw on streams that they cannot read
console.warn = () => {};
const job = await json(process.stdin);
for (const urls of [job.Warm, job.URLs]) {
  const start = process.cpuUsage();
  let next = 0, Titles = 0;
  await Promise.all(Array.from({ length: job.AtOnce }, async () => {
    while (next < urls.length) if (await read(urls[next++])) Titles++;
  }));
  const { user, system } = process.cpuUsage(start);
  console.log(JSON.stringify({ CPU: user + system, Titles }));
}
process.exit(0);
