package pairs

import (
	"sort"
	"testing"

	"github.com/stretchr/testify/assert"
)

func names(prices map[string]string) []string {
	var all []string
	for name := range prices {
		all = append(all, name)
	}
	return all
}

func flat(prices map[string]string) []string {
	var all []string
	for name, price := range prices {
		all = append(all, name, price)
	}
	return all
}

func withHeading(prices map[string]string) []string {
	var all []string
	all = append(all, "name")
	for name := range prices {
		all = append(all, name)
	}
	return all
}

func listed(menu []string, prices map[string]string) []string {
	if menu != nil {
		return menu
	}
	return names(prices)
}

func sameNames(t *testing.T, got, want []string) {
	sort.Strings(got)
	sort.Strings(want)
	assert.Equal(t, want, got)
}

func TestPairs(t *testing.T) {
	one, two := map[string]string{"tea": "2"}, map[string]string{"tea": "2", "jam": "3"}
	assert.Equal(t, []string{"tea", "jam"}, names(two))                           // expect: unordered-assert
	assert.Equal(t, []string{"tea", "2"}, flat(one))                              // quiet: one entry gives both
	assert.Equal(t, []string{"name", "tea"}, withHeading(one))                    // quiet: one is not from the map
	assert.Equal(t, []string{"tea", "jam"}, listed([]string{"tea", "jam"}, nil)) // quiet: there is another way
	sameNames(t, names(two), []string{"tea", "jam"})                              // quiet: the helper sorts
}
