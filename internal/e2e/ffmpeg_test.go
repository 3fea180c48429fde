package e2e

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// encode has ffmpeg play noise under a title, in real time, until the test ends.
func encode(t *testing.T, artist, title, output string) {
	t.Helper()
	args := []string{"-nostdin", "-loglevel", "error", "-re", "-f", "lavfi", "-i", "anoisesrc=r=48000", "-metadata", "artist=" + artist, "-metadata", "title=" + title}
	background(t, exec.Command(program(t, "ffmpeg"), append(args, strings.Fields(output)...)...))
}

func TestEveryCodecOnARealIcecast(t *testing.T) {
	t.Parallel()
	ice := startIcecast(t, 100, "<mount><mount-name>/hidden.ogg</mount-name><hidden>1</hidden></mount><mount><mount-name>/hidden.aac</mount-name><hidden>1</hidden></mount>")
	const aac, vorbis = "-c:a aac -b:a 128k -content_type audio/aac -f adts", "-c:a libvorbis -content_type application/ogg -f ogg"
	mounts := []struct{ path, output, song, method string }{
		{"/a.aac", aac, "Alder", "icecast"},
		{"/hidden.aac", aac, "Birch", "icy"},
		{"/v.ogg", vorbis, "Cedar", "icecast"},
		{"/hidden.ogg", vorbis, "Damson", "ogg"},
		{"/o.opus", "-c:a libopus -content_type audio/ogg -f ogg", "Elder", "ogg"},
		{"/f.oga", "-c:a flac -content_type audio/ogg -f ogg", "Filbert", "ogg"},
	}
	tp, ids := newTuneping(t), map[string]string{}
	for _, m := range mounts {
		encode(t, "Brüme", m.song, m.output+" icecast://source:"+password+"@"+ice.Address+m.path)
		eventually(t, m.path+" is up", func() bool { return strings.Contains(ice.Log("error.log"), `mountpoint "`+m.path+`"`) })
		if m.output == aac {
			must(t, ice.SetTitle(m.path, "Brüme - "+m.song))
		}
		ids[m.path] = tp.add(ice.URL(m.path), m.song+" Radio")
	}
	tp.serve()
	for _, m := range mounts {
		tp.onAir(m.song, ids[m.path], "Brüme - "+m.song, m.method)
	}
	if out := tp.run("probe", ice.URL("/f.oga")); !strings.Contains(out, "by ogg") || !strings.Contains(out, "from Icecast 2.4") {
		t.Errorf("a probe through the running server printed:\n%s", out)
	}
}

func TestHLSFromFFmpeg(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	server := httptest.NewServer(http.FileServer(http.Dir(dir)))
	defer server.Close()
	segments := func(name, format string) string {
		return " -map 0 -f segment -segment_time 2 -segment_list_size 4 -segment_list_flags live -segment_list " + filepath.Join(dir, name+".m3u8") +
			" -segment_format " + format + " " + filepath.Join(dir, name+"%d")
	}
	encode(t, "Brüme", "Hazel", "-c:a aac -segment_format_options write_id3v2=1"+segments("aac", "adts"))
	encode(t, "Кино", "Juniper", "-c:a libmp3lame -segment_format_options id3v2_version=3"+segments("mp3", "mp3"))
	// ffmpeg writes no title into MPEG-TS.
	encode(t, "Brüme", "Larch", "-c:a aac -b:a 128k -f hls -hls_time 2 -master_pl_name master.m3u8 "+filepath.Join(dir, "ts.m3u8"))
	tp, ids := newTuneping(t), map[string]string{}
	for _, name := range []string{"aac", "mp3", "master"} {
		eventually(t, name+" has a playlist", func() bool { _, err := os.Stat(filepath.Join(dir, name+".m3u8")); return err == nil })
		ids[name] = tp.add(server.URL+"/"+name+".m3u8", name)
	}
	tp.serve()
	tp.onAir("hazel", ids["aac"], "Brüme - Hazel", "hls")
	tp.onAir("juniper", ids["mp3"], "Кино - Juniper", "hls")
	eventually(t, "the one without titles is known as such", func() bool { return tp.health(ids["master"]).State == "no-titles" })
	if out := tp.run("station", "show", "master"); !strings.Contains(out, "no titles in its playlist or at the start of a segment") {
		t.Errorf("station show printed:\n%s", out)
	}
}
