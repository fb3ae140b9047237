package example

import (
	"testing"
	"time"
)

func TestGivesUp(t *testing.T) {
	start := time.Now()
	Dial()
	took := time.Now().Sub(start)
	if took < time.Second || took > 2*time.Second { // expect: elapsed-time-assert
		t.Fatal(took)
	}
	if time.Since(start) < time.Second { // quiet: a lower bound
		t.Fatal("too quick")
	}
}
