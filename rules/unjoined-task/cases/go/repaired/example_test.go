package example

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestLoadsTheStock(t *testing.T) {
	done := make(chan struct{})
	go func() { // quiet: it signals
		defer close(done)
		assert.Len(t, Load(), 2)
	}()
	<-done
}
