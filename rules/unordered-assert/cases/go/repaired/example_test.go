package example

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestListsTheStock(t *testing.T) {
	stock := map[string]int{"bolt": 4, "nut": 9}
	names := slices.Sorted(maps.Keys(stock))
	assert.Equal(t, []string{"bolt", "nut"}, names) // quiet: sorted
}
