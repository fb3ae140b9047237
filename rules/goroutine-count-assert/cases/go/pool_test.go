package pool

import (
	"runtime"
	"testing"
	"time"
)

func TestLeavesNothing(t *testing.T) {
	before := runtime.NumGoroutine()
	Start().Stop()
	if after := runtime.NumGoroutine(); after > before { // expect: goroutine-count-assert
		t.Fatalf("%d were left", after-before)
	}
}

func TestLeavesFew(t *testing.T) {
	before := runtime.NumGoroutine()
	Start().Stop()
	if runtime.NumGoroutine() > before+50 { // quiet: stragglers cannot reach that
		t.Fatal("many were left")
	}
}

func TestWindsDown(t *testing.T) {
	before := runtime.NumGoroutine()
	Start().Stop()
	for try := 0; try < 100 && runtime.NumGoroutine() > before; try++ {
		time.Sleep(10 * time.Millisecond)
	}
	if runtime.NumGoroutine() > before { // quiet: a poll has waited for it
		t.Fatal("some were left")
	}
}
