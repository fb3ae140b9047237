package cases

import (
	"testing"
	"time"
)

func TestReady(t *testing.T) {
	trays := make(chan int, 1)
	trays <- 1
	select {
	case <-trays:
	case <-time.After(50 * time.Millisecond): // quiet: nothing runs beside the test
		t.Fatal("no tray")
	}
}

func TestLimits(t *testing.T) {
	hot := make(chan struct{})
	go Heat(hot)
	select {
	case <-hot:
	case <-time.After(50 * time.Millisecond): // expect: tight-timeout
		t.Fatal("cold")
	}
	select {
	case <-Burn():
		t.Fatal("burnt")
	case <-time.After(50 * time.Millisecond): // quiet: a window in which nothing may happen
	}
	time.AfterFunc(100*time.Millisecond, func() { panic("stuck") }) // expect: tight-timeout
	time.AfterFunc(100*time.Millisecond, func() { Open() })         // quiet: it fails nothing
}
