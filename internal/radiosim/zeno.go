package radiosim

import (
	"fmt"
	"net/http"
	"time"
)

const secondsBetweenPings = 15

// zenoEvents is a subscription to one station's titles, as server-sent events.
type zenoEvents struct {
	api *platformAPI
	id  string
}

func (z zenoEvents) page(d web) page {
	p := d.frame()
	p.status, p.stream = http.StatusOK, z
	p.headers += dateLine() + "Content-Type: text/event-stream\r\nCache-Control: no-cache\r\nTransfer-Encoding: chunked\r\n"
	return p
}

// play sends the title at once and again when it changes. A station with no title gets only pings.
func (z zenoEvents) play(x *exchange, head []byte) {
	var sent string
	for second, alive := 0, x.send(head); alive; second++ {
		m := z.api.station(z.id)
		if m == nil {
			x.send([]byte("0\r\n\r\n"))
			return
		}
		var event string
		if title := asUTF8(m.published(time.Now())); title != sent {
			sent = title
			event = fmt.Sprintf("id:%d\ndata:{\"mount\":%s,\"streamTitle\":%s}\n\n", time.Now().UnixMilli(), jsonText(z.id), jsonText(title))
		} else if second%secondsBetweenPings == 0 {
			event = "event:ping\ndata:\n\n"
		}
		alive = (event == "" || x.send(fmt.Appendf(nil, "%x\r\n%s\r\n", len(event), event))) && x.pause(time.Second, x.done)
	}
}
