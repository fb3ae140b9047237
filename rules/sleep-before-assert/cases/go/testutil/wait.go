package testutil

import (
	"testing"
	"time"
)

func WaitFor(t *testing.T, label string, holds func() bool) {
	t.Helper()
	deadline := time.Now().Add(5 * time.Second)
	for !holds() { // quiet: the shared poller, in a support package
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", label)
		}
		time.Sleep(20 * time.Millisecond)
	}
}
