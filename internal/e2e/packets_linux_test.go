package e2e

import (
	"bytes"
	byteorder "encoding/binary"
	"net/netip"
	"testing"
	"time"

	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

// capture opens a socket that sees the loopback packets of one TCP port and no others.
func capture(t *testing.T, port uint16) (fd int) {
	fd, err := unix.Socket(unix.AF_PACKET, unix.SOCK_DGRAM, 0)
	if err != nil {
		lacking(t, "the right to capture packets")
	}
	t.Cleanup(func() { _ = unix.Close(fd) })
	raw, err := bpf.Assemble([]bpf.Instruction{
		bpf.LoadAbsolute{Off: 9, Size: 1},
		bpf.JumpIf{Cond: bpf.JumpEqual, Val: unix.IPPROTO_TCP, SkipFalse: 5},
		bpf.LoadAbsolute{Off: 20, Size: 2},
		bpf.JumpIf{Cond: bpf.JumpEqual, Val: uint32(port), SkipTrue: 2},
		bpf.LoadAbsolute{Off: 22, Size: 2},
		bpf.JumpIf{Cond: bpf.JumpEqual, Val: uint32(port), SkipFalse: 1},
		bpf.RetConstant{Val: 128},
		bpf.RetConstant{Val: 0},
	})
	must(t, err)
	var filter []unix.SockFilter
	for _, in := range raw {
		filter = append(filter, unix.SockFilter{Code: in.Op, Jt: in.Jt, Jf: in.Jf, K: in.K})
	}
	must(t, unix.SetsockoptSockFprog(fd, unix.SOL_SOCKET, unix.SO_ATTACH_FILTER, &unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}))
	must(t, unix.SetsockoptTimeval(fd, unix.SOL_SOCKET, unix.SO_RCVTIMEO, &unix.Timeval{Usec: 100_000}))
	// The default holds about a hundred packets, and drops the rest while a busy machine keeps the test waiting.
	if unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_RCVBUFFORCE, 8<<20) != nil {
		must(t, unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_RCVBUF, 8<<20))
	}
	const loopbackIndex = 1
	ipv4 := byteorder.NativeEndian.Uint16([]byte{8, 0})
	must(t, unix.Bind(fd, &unix.SockaddrLinklayer{Protocol: ipv4, Ifindex: loopbackIndex}))
	return fd
}

type flow struct {
	bytes, packets int
	stream, bot    bool
	firstEnd       string
}

func TestAnInStreamReadOfIcecastIsSmallAndEndsWithFIN(t *testing.T) {
	t.Parallel()
	ice := startIcecast(t, 100, "")
	ice.feed("/live", "Wren Hollow - Small Print")
	port := netip.MustParseAddrPort(ice.Address).Port()
	fd := capture(t, port)
	tp := newTuneping(t)
	const reads = 5
	for i := range reads {
		tp.add(ice.URL("/live?"+string(rune('a'+i))), "Measured")
	}
	tp.serve()

	flows, ended := map[uint16]*flow{}, 0
	packet := make([]byte, 128)
	for until := time.Now().Add(time.Minute); time.Now().Before(until); {
		n, err := unix.Read(fd, packet)
		if err != nil {
			continue
		}
		tcp := packet[20:n]
		client, who := byteorder.BigEndian.Uint16(tcp), "the bot"
		if client == port {
			client, who = byteorder.BigEndian.Uint16(tcp[2:]), "Icecast"
		}
		if flows[client] == nil {
			flows[client] = &flow{}
		}
		f := flows[client]
		f.bytes, f.packets = f.bytes+int(byteorder.BigEndian.Uint16(packet[2:])), f.packets+1
		f.stream = f.stream || bytes.Contains(tcp, []byte("GET /live"))
		f.bot = f.bot || bytes.Contains(tcp, []byte("GET /"))
		if end := map[byte]string{1: "FIN", 4: "RST"}[tcp[13]&5]; end != "" && f.stream && f.firstEnd == "" {
			f.firstEnd = end + " from " + who
			if ended++; ended == reads {
				until = time.Now().Add(5 * time.Second) // for what Icecast still sends, and the status page
			}
		}
	}
	counted := decode[struct{ Traffic struct{ Bytes int } }](t, tp.run("status", "--json")).Traffic.Bytes
	for _, f := range flows {
		if f.stream {
			t.Logf("%d bytes in %d packets, both ways and with IP headers; then %s", f.bytes, f.packets, f.firstEnd)
			if f.bytes < 16_000 || f.bytes > 26_000 || f.firstEnd != "FIN from the bot" {
				t.Error("want 16,000 to 26,000 bytes, and FIN from the bot")
			}
		}
	}
	// The budget's estimate must match the packets, with their Ethernet headers.
	captured := 0
	for _, f := range flows {
		if f.bot {
			captured += f.bytes + 14*f.packets
		}
	}
	t.Logf("%d bytes were captured in all, and %d counted", captured, counted)
	if counted < captured*95/100 || counted > captured*110/100 {
		t.Error("want the count within -5% and +10% of the capture")
	}
	if ended != reads {
		t.Errorf("saw %d reads end, want %d", ended, reads)
	}
}
