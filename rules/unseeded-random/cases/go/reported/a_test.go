package example

import (
	"math/rand"
	"testing"
)

func TestKeepsAValue(t *testing.T) {
	store := NewStore()
	for range 100 {
		if rand.Intn(2) == 0 { // expect: unseeded-random
			store.Compact()
		}
		store.Put("a", 1)
	}
}
