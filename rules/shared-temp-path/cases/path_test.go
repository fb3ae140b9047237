package example

import (
	"os"
	"path/filepath"
	"testing"
)

func TestWorks(t *testing.T) {
	os.RemoveAll(filepath.Join(os.TempDir(), "a")) // expect: shared-temp-path
	os.Create(filepath.Join(t.TempDir(), "a")) // quiet: its own directory
}
