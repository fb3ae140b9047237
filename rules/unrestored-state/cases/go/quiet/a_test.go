package example

import (
	"testing"
)

func TestReadsTheRegion(t *testing.T) {
	t.Setenv("REGION", "north") // quiet: the runner restores it
	if Region() != "north" {
		t.Fatal("wrong region")
	}
}
