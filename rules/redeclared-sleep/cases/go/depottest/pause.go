package depottest

import (
	"testing"
	"time"
)

func Pause(tb testing.TB) { // quiet: a file that imports testing is support code
	tb.Helper()
	time.Sleep(20 * time.Millisecond)
}
