package testutil

import "time"

func Pause(d time.Duration) { // quiet: in a support folder
	time.Sleep(d)
}
