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

func TestUnderLoad(t *testing.T) {
	quit := make(chan struct{})
	defer close(quit)
	board := func() {
		for { // quiet: a worker that runs until it is stopped
			select {
			case <-quit:
				return
			default:
			}
			if err := Board(); err != nil {
				t.Error(err)
			}
			time.Sleep(time.Millisecond)
		}
	}
	go board()
}

func TestEachCar(t *testing.T) {
	for _, car := range cars { // quiet: the list is the work
		deck, err := Park(car)
		if err != nil {
			return
		}
		time.Sleep(deck.Ramp)
	}
}

func TestByHand(t *testing.T) {
	t.Skip("needs a real ferry")
	for !Docked() { // quiet: the test is skipped
		time.Sleep(time.Second)
	}
}
