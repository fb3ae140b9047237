package example

import "sort"

type Stock struct{ items map[string]int }

func NewStock(items map[string]int) *Stock { return &Stock{items: items} }

func (s *Stock) Names() []string {
	var names []string
	for name := range s.items {
		names = append(names, name)
	}
	return names
}

func Keys(items map[string]int) []string {
	keys := make([]string, 0, len(items))
	for key := range items {
		keys = append(keys, key)
	}
	return keys
}

func SortedKeys(items map[string]int) []string {
	keys := Keys(items)
	sort.Strings(keys)
	return keys
}
