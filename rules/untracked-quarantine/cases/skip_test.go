package example

import (
	"testing"
)

func TestWorks(t *testing.T) {
	t.Skip("flaky") // expect: untracked-quarantine
}

func TestTracked(t *testing.T) {
	t.Skip("flaky, see #12") // quiet: tracked
}
