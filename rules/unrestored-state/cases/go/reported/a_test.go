package example

import (
	"os"
	"testing"
)

func TestReadsTheRegion(t *testing.T) {
	os.Setenv("REGION", "north") // expect: unrestored-state
	if Region() != "north" {
		t.Fatal("wrong region")
	}
	os.Unsetenv("REGION")
}
