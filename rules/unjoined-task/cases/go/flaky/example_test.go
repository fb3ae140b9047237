package example

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestLoadsTheStock(t *testing.T) {
	go func() { // expect: unjoined-task
		assert.Len(t, Load(), 2)
	}()
}
