package queue

import (
	"testing"
	"time"

	"example.com/depot"
)

func waitFor(t *testing.T, label string, holds func() bool) {
	t.Helper()
	deadline := time.Now().Add(5 * time.Second)
	for !holds() { // quiet: another file calls it
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", label)
		}
		time.Sleep(20 * time.Millisecond)
	}
}

func TestStarts(t *testing.T) {
	q := depot.NewQueue()
	waitFor(t, "the start", q.Idle)
}
