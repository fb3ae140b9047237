package queue

import (
	"testing"
	"time"
)

func giveUp() <-chan time.Time { // quiet: it gives a channel for a select
	return time.After(time.Second)
}

func TestAnswers(t *testing.T) {
	select {
	case <-Answers():
	case <-giveUp():
		t.Fatal("no answer")
	}
}
