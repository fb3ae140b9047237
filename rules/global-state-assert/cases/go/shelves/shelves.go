package shelves

var stocked, sold = map[string]int{}, map[string]int{}

func Deliver(item string) { shelve(item) }

func shelve(item string) { stocked[item]++ }

func Items() (items []string) {
	for item := range stocked {
		items = append(items, item)
	}
	return items
}

func Count() int {
	if stocked == nil {
		return 0
	}
	return len(stocked)
}

func Sold() int { return len(sold) }

func Of(item string) int { return stocked[item] }
