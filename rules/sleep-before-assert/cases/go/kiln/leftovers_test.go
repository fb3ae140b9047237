package kiln

import (
	"testing"
	"time"
)

func TestUnloads(t *testing.T) {
	shelf := Fill(3)
	for _, pot := range shelf.Pots() {
		pot.Collect()
	}
	// Make sure the collections are booked.
	time.Sleep(80 * time.Millisecond) // expect: sleep-before-assert
	if count := shelf.Count(); count != 0 {
		t.Fatalf("should not have any pots left: %d", count)
	}
}
