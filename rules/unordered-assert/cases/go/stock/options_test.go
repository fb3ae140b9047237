package stock

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/stretchr/testify/assert"
)

func sameItems(t *testing.T, want, got []string) {
	slices.Sort(got)
	assert.Equal(t, want, got)
}

func TestListsInAnyOrder(t *testing.T) {
	var names []string
	for name := range map[string]int{"fig": 1, "plum": 2} {
		names = append(names, name)
	}
	anyOrder := cmpopts.SortSlices(func(a, b string) bool { return a < b })
	if diff := cmp.Diff([]string{"fig", "plum"}, names, anyOrder); diff != "" { // quiet: an option may ignore order
		t.Error(diff)
	}
}

func TestListsThroughASortingHelper(t *testing.T) {
	var names []string
	for name := range map[string]int{"fig": 1, "plum": 2} {
		names = append(names, name)
	}
	sameItems(t, []string{"fig", "plum"}, names) // quiet: the helper sorts
}
