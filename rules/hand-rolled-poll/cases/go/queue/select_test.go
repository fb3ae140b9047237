package queue

import (
	"context"
	"io"
	"testing"
	"time"
)

func TestDrainsBeforeTheDeadline(t *testing.T) {
	q := New()
	limit := time.After(time.Second)
	for q.Len() > 0 { // expect: hand-rolled-poll
		select {
		case <-limit:
			t.Fatal("still full")
		case <-time.After(5 * time.Millisecond):
		}
	}
}

func untilEmpty(ctx context.Context, t *testing.T, q *Queue) {
	for { // expect: hand-rolled-poll
		if q.Len() == 0 {
			return
		}
		select {
		case <-ctx.Done():
			t.Error("still full")
			return
		case <-time.After(5 * time.Millisecond):
		}
	}
}

func TestFindsTheJob(t *testing.T) {
	q := New()
	for try := 0; try < 20; try++ { // expect: hand-rolled-poll
		time.Sleep(5 * time.Millisecond)
		for _, job := range q.Done() {
			if job == "wash" {
				goto found
			}
		}
	}
	t.Fatal("no such job")
found:
	q.Close()
}

func trickle(out io.Writer, data []byte) error {
	for at := 0; at < len(data); at++ { // quiet: it leaves early only to hand on an error
		_, err := out.Write(data[at : at+1])
		if err != nil {
			return err
		}
		time.Sleep(5 * time.Millisecond)
	}
	return nil
}
