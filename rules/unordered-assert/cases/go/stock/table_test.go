package stock

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func names(counts map[string]int) (all []string) {
	var found []string
	for name := range counts {
		found = append(found, name)
	}
	return found
}

func longOnes(shelves map[string][]string) []string {
	var found []string
	for _, shelf := range shelves {
		for _, name := range shelf {
			if len(name) > 3 {
				found = append(found, name)
			}
		}
	}
	return found
}

func TestTable(t *testing.T) {
	for _, row := range []struct{ counts map[string]int; want []string }{
		{counts: map[string]int{"oats": 1, "rice": 1}, want: []string{"oats", "rice"}},
	} {
		assert.Equal(t, row.want, names(row.counts)) // expect: unordered-assert
	}
}

func TestTableOfSingles(t *testing.T) {
	for _, row := range []struct{ counts map[string]int; want []string }{
		{counts: map[string]int{"oats": 1}, want: []string{"oats"}},
	} {
		assert.Equal(t, row.want, names(row.counts)) // quiet: no row has two
	}
	assert.Equal(t, []string{"oats", "rice"}, longOnes(Shelves())) // quiet: both may come from one entry
}

func TestWithOptions(t *testing.T) {
	assert.Equal(t, []string{"oats", "rice"}, names(Counts()), inAnyOrder()) // quiet: an option may ignore order
}

func inPlace(places map[string]int) []string {
	found := make([]string, len(places))
	for name, place := range places {
		found[place] = name
	}
	return found
}

func TestInPlace(t *testing.T) {
	assert.Equal(t, []string{"oats", "rice"}, inPlace(Places())) // quiet: each entry knows its place
}

func sameItems(t *testing.T, got, want []string) {
	for _, item := range want {
		got = without(got, item)
	}
	assert.Equal(t, got, want[:0])
}

func TestAsSets(t *testing.T) {
	sameItems(t, names(Counts()), []string{"oats", "rice"}) // quiet: the helper matches them one by one
}
