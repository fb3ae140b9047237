package queue

import "time"

func Drain(idle func() bool) {
	for !idle() { // quiet: product code
		time.Sleep(20 * time.Millisecond)
	}
}
