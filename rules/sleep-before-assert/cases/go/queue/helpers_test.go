package queue

import (
	"testing"

	"example.com/depot"
)

func checkDone(t *testing.T, q *depot.Queue) {
	t.Helper()
	if q.Done() != 1 {
		t.Errorf("done: %d", q.Done())
	}
}
