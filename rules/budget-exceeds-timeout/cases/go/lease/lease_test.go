package lease

import (
	"testing"
	"time"
)

func TestLeaseEnds(t *testing.T) {
	leaseSeconds = 1
	time.Sleep(time.Duration(leaseSeconds) * time.Second) // quiet: the test has shortened it
}

func TestArchiveEnds(t *testing.T) {
	time.Sleep(time.Duration(archiveSeconds) * time.Second) // expect: budget-exceeds-timeout
}
