package musicbrainz

import (
	"runtime"
	"runtime/metrics"
)

// maxGarbage is what an import may leave uncollected. Go alone would let it grow as large as the store's memory.
const maxGarbage = 24 << 20

// sweeper collects garbage early, without changing the settings of the whole process.
type sweeper struct{ swept uint64 }

func (s *sweeper) sweep() {
	allocated := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	if metrics.Read(allocated); s.swept == 0 {
		s.swept = allocated[0].Value.Uint64()
	}
	if now := allocated[0].Value.Uint64(); now-s.swept > maxGarbage {
		runtime.GC()
		s.swept = now
	}
}
