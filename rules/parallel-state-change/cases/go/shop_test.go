package cases

import (
	"os"
	"testing"
)

func TestEast(t *testing.T) {
	t.Parallel()
	os.Setenv("DEPOT", "east") // expect: parallel-state-change
	defer os.Unsetenv("DEPOT")
}

func TestWest(t *testing.T) {
	t.Parallel()
	os.Setenv("DEPOT", "west") // expect: parallel-state-change
	os.Setenv("TILL", "one")   // quiet: no other parallel test changes it
}

func TestAlone(t *testing.T) {
	os.Setenv("TILL", "two") // quiet: it does not run in parallel
}
