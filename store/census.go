package store

import "cmp"

// Census counts the stations that are shown by their state, and those read on schedule by their method.
func (s *Store) Census() (states map[State]int, methods map[string]int) {
	states, methods = map[State]int{}, map[string]int{}
	health, _ := s.StreamHealth().All()
	for _, st := range s.Stations() {
		h := health[st.URL.String()]
		if states[cmp.Or(h.State, StateNew)]++; h.State == StateOK && h.Method != "" {
			methods[h.Method]++
		}
	}
	return states, methods
}
