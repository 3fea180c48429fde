package search

import "slices"

// defaultLimit is the length of an answer when none is asked for.
const defaultLimit = 20

func orDefault(limit int) int {
	if limit < 1 {
		return defaultLimit
	}
	return min(limit, 1<<24)
}

// best keeps the first few, by compare, of all that it is offered.
type best[T any] struct {
	limit   int
	compare func(a, b T) int
	offered int
	kept    []T
	cut     bool // kept[limit-1] is the one to beat
}

func (b *best[T]) offer(v T) {
	b.offered++
	if b.cut && b.compare(v, b.kept[b.limit-1]) >= 0 {
		return
	}
	if b.kept = append(b.kept, v); len(b.kept) >= 2*b.limit {
		b.kept, b.cut = b.sorted(), true
	}
}

// toBeat is a value that no worse one can follow into the answer, once enough were offered.
func (b *best[T]) toBeat() (v T, full bool) {
	if b.cut {
		v = b.kept[b.limit-1]
	}
	return v, b.cut
}

func (b *best[T]) sorted() []T {
	slices.SortFunc(b.kept, b.compare)
	return b.kept[:min(b.limit, len(b.kept))]
}

func (b *best[T]) truncated() bool { return b.offered > b.limit }
