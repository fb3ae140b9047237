package tidy

import (
	"testing"

	"github.com/stretchr/testify/require"
)

var (
	kept = map[string]int{}
	lent = map[string]int{}
)

func TestBorrows(t *testing.T) {
	kept["jam"] = 1
	lent["jam"] = 1
	t.Cleanup(func() { delete(lent, "jam") })
}

func TestStartsEmpty(t *testing.T) {
	require.Empty(t, kept) // expect: global-state-assert
	require.Empty(t, lent) // quiet: the other test takes its entry out as it ends
}

type Rack struct{ jars map[string]int }

func (r *Rack) Put(name string) { r.jars[name] = 1 }

var spare = &Rack{jars: map[string]int{}}

func TestFillsItsOwnRack(t *testing.T) {
	(&Rack{jars: map[string]int{}}).Put("jam")
}

func TestTheSpareIsEmpty(t *testing.T) {
	require.Empty(t, spare.jars) // quiet: the other test fills another rack
}
