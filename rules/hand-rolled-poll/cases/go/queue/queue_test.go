package queue

import (
	"testing"
	"testing/synctest"
	"time"

	"example.com/depot"
	"example.com/depot/testutil"
	"github.com/stretchr/testify/require"
)

func TestNeverGivesUp(t *testing.T) {
	q := depot.NewQueue()
	for !q.Idle() { // expect: hand-rolled-poll
		time.Sleep(20 * time.Millisecond)
	}
}

func TestFallsThrough(t *testing.T) {
	t.Run("idle", func(t *testing.T) {
		t.Parallel()
		q := depot.NewQueue()
		for range 10 { // expect: hand-rolled-poll
			if q.Idle() {
				break
			}
			time.Sleep(20 * time.Millisecond)
		}
		q.Stop()
	})
}

func TestDeadline(t *testing.T) {
	q := depot.NewQueue()
	deadline := time.Now().Add(time.Second)
	for !q.Idle() { // expect: hand-rolled-poll
		if time.Now().After(deadline) {
			t.Fatal("still busy")
		}
		time.Sleep(20 * time.Millisecond)
	}
}

func TestSelect(t *testing.T) {
	q := depot.NewQueue()
	limit := time.After(time.Second)
	for { // expect: hand-rolled-poll
		select {
		case <-limit:
			t.Fatal("still busy")
		case <-time.After(5 * time.Millisecond):
			if q.Idle() {
				return
			}
		}
	}
}

func TestCleanup(t *testing.T) {
	q := depot.NewQueue()
	t.Cleanup(func() {
		q.Stop()
		for !q.Stopped() { // expect: hand-rolled-poll
			time.Sleep(20 * time.Millisecond)
		}
	})
}

func TestDelegates(t *testing.T) {
	q := depot.NewQueue()
	waitFor(t, "an idle queue", q.Idle)
	testutil.TryFor(q.Idle)
	require.Eventually(t, q.Idle, time.Second, 5*time.Millisecond) // quiet: a library wait
}

func TestStaysIdle(t *testing.T) {
	q := depot.NewQueue()
	for range 5 { // quiet: leaves early only by failing
		if !q.Idle() {
			t.Fatal("woke up")
		}
		time.Sleep(20 * time.Millisecond)
	}
}

func TestProducer(t *testing.T) {
	q := depot.NewQueue()
	go func() {
		for range 5 { // quiet: paces input
			q.Push("a")
			time.Sleep(20 * time.Millisecond)
		}
	}()
	<-q.Ready()
}

func TestVirtual(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := depot.NewQueue()
		for !q.Idle() { // quiet: virtual time
			time.Sleep(20 * time.Millisecond)
		}
	})
}
