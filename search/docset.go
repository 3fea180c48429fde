package search

import (
	"errors"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tuneping/tuneping/store"
)

// docSet is some documents of a view, by segment. Bleve's own searchers hand over one document at a time, which for
// a common word takes longer than a whole search may.
type docSet []*roaring.Bitmap

// with is the documents that have any of the terms.
func (v *view) with(field string, terms ...string) (docSet, error) {
	set := make(docSet, len(v.segments))
	for i, seg := range v.segments {
		set[i] = roaring.New()
		dict, err := seg.data.Dictionary(field)
		if err != nil {
			return nil, damage(err)
		}
		for _, term := range terms {
			list, err := dict.PostingsList([]byte(term), nil, nil)
			postings, ok := list.(interface{ OrInto(*roaring.Bitmap) })
			if err != nil || !ok {
				return nil, damage(errors.Join(errors.New("a term's documents cannot be read"), err))
			}
			postings.OrInto(set[i])
		}
		if deleted := v.reader.Segments()[i].Deleted(); deleted != nil {
			set[i].AndNot(deleted)
		}
	}
	return set, nil
}

// and changes s, and returns it. Nil stands for all documents.
func (s docSet) and(other docSet) docSet {
	if s == nil {
		return other
	}
	for i := range other {
		s[i].And(other[i])
	}
	return s
}

// or changes s, and returns it.
func (s docSet) or(other docSet) docSet {
	for i := range other {
		s[i].Or(other[i])
	}
	return s
}

func (s docSet) size() (n int) {
	for _, docs := range s {
		n += int(docs.GetCardinality())
	}
	return n
}

// each visits the tracks of set, some at a time.
func (v *view) each(set docSet, visit func([]store.TrackNum)) error {
	const most = 2048
	docs := make([]uint32, min(most, set.size()))
	nums := make([]store.TrackNum, len(docs))
	for i := range set {
		for it := set[i].ManyIterator(); len(docs) > 0; {
			n := it.NextMany(docs)
			if n == 0 {
				break
			}
			if err := v.segments[i].tracksOf(docs[:n], nums); err != nil {
				return damage(err)
			}
			visit(nums[:n])
		}
	}
	return nil
}
