package example

import (
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestNames(t *testing.T) {
	items := map[string]int{"bolt": 4, "nut": 9}
	want := []string{"bolt", "nut"}
	if got := Keys(items); !reflect.DeepEqual(got, want) { // expect: unordered-assert
		t.Fatalf("got %v", got)
	}
	if got := SortedKeys(items); !reflect.DeepEqual(got, want) { // quiet: the product sorts
		t.Fatalf("got %v", got)
	}
	keys := Keys(items)
	if keys[0] != "bolt" || keys[1] != "nut" { // expect: unordered-assert
		t.Fatalf("got %v", keys)
	}
	assert.Equal(t, want, NewStock(items).Names()) // expect: unordered-assert
	assert.Equal(t, "bolt,nut", strings.Join(Keys(items), ",")) // expect: unordered-assert
	assert.Equal(t, "bolt,nut", strings.Join(SortedKeys(items), ",")) // quiet: sorted
	assert.ElementsMatch(t, want, Keys(items)) // quiet: any order will do
	assert.Equal(t, []string{"nut"}, Keys(map[string]int{"nut": 9})) // quiet: one element
}
