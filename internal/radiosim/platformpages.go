package radiosim

import (
	"fmt"
	"strconv"
	"strings"
)

// document is the answer of any platform but Zeno. A station with no title has empty fields.
func (p Platform) document(id string, m *mount, t track, r Request) Response {
	var body string
	switch p {
	case Triton:
		return Text("application/xml;charset=UTF-8", tritonXML(id, t, r))
	case LautFM:
		const layout = "2006-01-02 15:04:05 -0700"
		body = fmt.Sprintf(`{"id":%d,"type":"song","title":%s,"album":"","length":%d,"genre":%s,"releaseyear":null,"artist":{"name":%s},`+
			`"started_at":"%s","ends_at":"%s"}`,
			t.start.Unix()%1e7, jsonText(t.title), t.seconds(), jsonText(m.genre()), jsonText(t.artist),
			t.start.Format(layout), t.start.Add(t.length).Format(layout))
	case RadioCo:
		body = radioCoJSON(m, t)
	case Radiojar:
		body = fmt.Sprintf(`{"album":"","sku":"","thumb":"","artist":%s,"title":%s,"show_urls":[],"info_urls":[],"duration":"%d","guid":""}`,
			jsonText(t.artist), jsonText(t.title), t.seconds())
	case Live365:
		body = fmt.Sprintf(`{"name":%s,"mount-id":%s,"is_playing":%t,"listeners":0,"current-track":%s,"last-played":[%s]}`,
			jsonText(m.name()), jsonText(id), !m.OffAir, live365Track(t), t.history(5, live365Track))
	case SomaFM:
		body = fmt.Sprintf(`{"id":%s,"songs":[%s,%s]}`, jsonText(id), somaSong(t), t.history(17, somaSong))
	}
	return Text("application/json; charset=utf-8", body)
}

func radioCoJSON(m *mount, t track) string {
	status := "online"
	if m.OffAir {
		status = "offline"
	}
	entry := func(t track) string { return `{"title":` + jsonText(t.text) + "}" }
	return fmt.Sprintf(`{"status":"%s","source":{"type":"automated","collaborator":null,"relay":null},"collaborators":[],"relays":[],`+
		`"current_track":{"title":%s,"start_time":"%s","artwork_url":null,"artwork_url_large":null},"history":[%s,%s],`+
		`"logo_url":null,"streaming_hostname":"%s","outputs":[{"name":"listen","format":%s,"bitrate":%d}]}`,
		status, jsonText(t.text), t.start.Format("2006-01-02T15:04:05-07:00"), entry(t), t.history(19, entry),
		RadioCo.StreamHost(), jsonText(strings.ToUpper(m.format())), m.bitrate())
}

func live365Track(t track) string {
	const layout = "2006-01-02 15:04:05.000000-07:00"
	return fmt.Sprintf(`{"title":%s,"artist":%s,"art":"","start":"%s","end":"%s","duration":%d}`,
		jsonText(t.title), jsonText(t.artist), t.start.Format(layout), t.start.Add(t.length).Format(layout), t.seconds())
}

func somaSong(t track) string {
	return fmt.Sprintf(`{"title":%s,"artist":%s,"album":"","albumArt":"","date":"%d"}`, jsonText(t.title), jsonText(t.artist), t.start.Unix())
}

// tritonXML lists numberToFetch plays, or else ten, the latest first. With no title the list is empty.
func tritonXML(id string, latest track, r Request) string {
	n, err := strconv.Atoi(r.param("numberToFetch"))
	if err != nil {
		n = 10
	}
	property := func(name, value string) string {
		return `<property name="` + name + `"><![CDATA[` + strings.ReplaceAll(value, "]]>", "]]]]><![CDATA[>") + "]]></property>"
	}
	body := []byte(`<?xml version="1.0" encoding="UTF-8"?><nowplaying-info-list>`)
	for i, t := 0, latest; i < min(n, 100) && t.text != ""; i, t = i+1, latest.neighbour(-1-i) {
		body = fmt.Appendf(body, `<nowplaying-info mountName="%s" timestamp="%d" type="track">%s%s%s%s</nowplaying-info>`,
			xmlAttribute(id), t.start.Unix(),
			property("cue_time_duration", strconv.FormatInt(t.length.Milliseconds(), 10)),
			property("cue_time_start", strconv.FormatInt(t.start.UnixMilli(), 10)),
			property("cue_title", t.title), property("track_artist_name", t.artist))
	}
	return string(body) + "</nowplaying-info-list>"
}
