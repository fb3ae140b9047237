package kiln

import "time"

type Shelf struct{ placed []time.Time }

func (s *Shelf) Place(string) { s.placed = append(s.placed, time.Now()) }

func (s *Shelf) Dry() (count int) {
	for _, at := range s.placed {
		if time.Since(at) > 20*time.Millisecond {
			count++
		}
	}
	return count
}
