package example

import (
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestCountsEveryVisit(t *testing.T) {
	var visits atomic.Int32
	var group sync.WaitGroup
	for range 100 {
		group.Go(func() { visits.Add(1) }) // quiet: atomic
	}
	group.Wait()
	assert.EqualValues(t, 100, visits.Load())
}
