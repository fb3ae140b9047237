package queue

import (
	"testing"
	"time"
)

type harbour struct {
	t     *testing.T
	ferry *Ferry
}

func (h *harbour) docked() {
	for !h.ferry.Docked() { // expect: hand-rolled-poll
		time.Sleep(time.Millisecond)
	}
}

func TestLoads(t *testing.T) {
	h := &harbour{t: t}
	go func() {
		for !h.ferry.Left() { // quiet: a producer, though it checks something afterwards
			h.ferry.Load("car")
			time.Sleep(time.Millisecond)
		}
		if h.ferry.Sunk() {
			t.Error("sunk")
		}
	}()
	h.docked()
}

func TestReadsSlowly(t *testing.T) {
	radio := Radio()
	go func() {
		for radio.ReadMessage() != nil { // quiet: a slow consumer
			time.Sleep(time.Millisecond)
		}
	}()
}
