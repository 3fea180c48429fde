"""SQLite at its best. `search DB` times queries from standard input; `history DB` prints the bytes of a play."""
import json, os, re, sqlite3, sys, time

job, path = sys.argv[1:]
given = json.load(sys.stdin)
db = sqlite3.connect(path)
db.execute("pragma cache_size = -65536")
if job == "history":
    db.execute("create table plays (station, at, title, primary key (station, at)) without rowid")
    db.execute("create index by_title on plays (title, at)")
    db.executemany("insert into plays values (?, ?, ?)", given)
    db.commit()
    db.execute("vacuum")
    print(json.dumps([os.path.getsize(path) / len(given)]))
    sys.exit()

if not db.execute("select 1 from sqlite_master where name = 'tracks'").fetchone():
    db.execute("create virtual table tracks using fts5(song, prefix = '1 2 3 4', tokenize = 'unicode61 remove_diacritics 2')")
    db.executemany("insert into tracks values (?)", ((song,) for song in given["songs"]))
    db.execute("insert into tracks (tracks) values ('optimize')")
    db.commit()
seconds = []
for typed in given["queries"]:
    match = " ".join('"%s"' % word for word in re.findall(r"\w+", typed)) + "*"
    start = time.perf_counter()
    if match != "*":
        db.execute("select song from tracks where tracks match ? order by rank limit 20", (match,)).fetchall()
    seconds.append(time.perf_counter() - start)
print(json.dumps(seconds))
