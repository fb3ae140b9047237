package queue

import (
	"testing"
	"time"
)

func breathe() { // quiet: another file calls it
	time.Sleep(20 * time.Millisecond)
}

func TestBreathes(t *testing.T) {
	breathe()
}
