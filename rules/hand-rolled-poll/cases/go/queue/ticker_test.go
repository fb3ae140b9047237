package queue

import (
	"testing"
	"time"
)

func TestDrainsByTheTick(t *testing.T) {
	limit := time.NewTimer(time.Second)
	tick := time.NewTicker(10 * time.Millisecond)
	for { // expect: hand-rolled-poll
		select {
		case <-tick.C:
			if Depth() == 0 {
				return
			}
		case <-limit.C:
			t.Fatal("never drained")
		}
	}
}

func TestDrainsOverARange(t *testing.T) {
	for range time.Tick(10 * time.Millisecond) { // expect: hand-rolled-poll
		if Depth() == 0 {
			break
		}
	}
}

func TestFeedsByTheTick(t *testing.T) {
	done := make(chan bool)
	tick := time.NewTicker(10 * time.Millisecond)
	go func() {
		for range tick.C { // quiet: a producer that stops at an error
			if err := Feed(); err != nil {
				return
			}
		}
	}()
	for { // quiet: it looks at nothing when it ticks
		select {
		case <-tick.C:
			Feed()
		case <-done:
			return
		}
	}
}
