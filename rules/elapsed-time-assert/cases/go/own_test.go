package example

import (
	"testing"
	"testing/synctest"
	"time"
)

func note(t *testing.T, what string) { t.Log(what) }

func mustHold(t *testing.T, holds bool) {
	if !holds {
		note(t, "giving up")
		t.Fatal("it does not hold")
	}
}

func TestSpansOnAChannel(t *testing.T) {
	start, spans := time.Now(), make(chan time.Duration, 1)
	Ring(func() { spans <- time.Since(start) })
	span := <-spans
	mustHold(t, span < time.Second)       // expect: elapsed-time-assert
	mustHold(t, span >= time.Millisecond) // quiet: a lower bound
}

func TestGapsInAList(t *testing.T) {
	var times []time.Time
	Ring(func() { times = append(times, time.Now()) })
	for _, at := range times[1:] {
		mustHold(t, at.Sub(times[0]) < time.Second)  // expect: elapsed-time-assert
		mustHold(t, Due().Sub(times[0]) < time.Hour) // quiet: one end is no reading
	}
}

func onFakeClock(t *testing.T) (took time.Duration) {
	var span time.Duration
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		Ring(nil)
		span = time.Since(start)
	})
	return span
}

func TestMeasuredInAHelper(t *testing.T) {
	mustHold(t, onFakeClock(t) < time.Second) // quiet: the helper's clock is fake
}

func TestIsRecent(t *testing.T) {
	mustHold(t, time.Since(Due()) < time.Hour) // quiet: no stall is that long
}
