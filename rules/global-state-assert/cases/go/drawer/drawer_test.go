package drawer

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func open() func() {
	return func() { Clear() }
}

func TestHoldsOne(t *testing.T) {
	defer open()()
	Put("fork")
	require.Equal(t, 1, Count()) // quiet: the helper's clean-up empties it
}

func TestHoldsAnother(t *testing.T) {
	defer open()()
	Put("spoon")
}
