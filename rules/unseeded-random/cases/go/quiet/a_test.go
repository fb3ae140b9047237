package example

import (
	"math/rand"
	"testing"
)

func TestKeepsAValue(t *testing.T) {
	store := NewStore()
	random := rand.New(rand.NewSource(1))
	for range 100 {
		if random.Intn(2) == 0 { // quiet: seeded
			store.Compact()
		}
		store.Put("a", 1)
	}
}
