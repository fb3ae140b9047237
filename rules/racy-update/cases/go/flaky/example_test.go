package example

import (
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestCountsEveryVisit(t *testing.T) {
	var visits int
	var group sync.WaitGroup
	for range 100 {
		group.Go(func() { visits++ }) // expect: racy-update
	}
	group.Wait()
	assert.EqualValues(t, 100, visits)
}
