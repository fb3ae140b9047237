package queue

import "time"

func backOff() { // quiet: product code
	time.Sleep(20 * time.Millisecond)
}
