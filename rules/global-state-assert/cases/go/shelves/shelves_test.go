package shelves

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTea(t *testing.T) {
	Deliver("tea")
	require.Len(t, Items(), 1)     // expect: global-state-assert
	require.Equal(t, 1, Of("tea")) // quiet: its own entry
}

func TestJam(t *testing.T) {
	Deliver("jam")
	require.Equal(t, 1, Count()) // expect: global-state-assert
	require.Equal(t, 0, Sold())  // quiet: nothing changes it
}

func clearAll(counts map[string]int) { clear(counts) }

func TestEmptied(t *testing.T) {
	clearAll(stocked)
	Deliver("oats")
	require.Len(t, stocked, 1) // quiet: a helper has emptied it
}

func TestTidies(t *testing.T) {
	defer RemoveAll()
	Deliver("rice")
	require.Len(t, Items(), 1) // quiet: it is emptied after each test
}
