package drawer

var items = map[string]bool{}

func Put(name string) { items[name] = true }

func Count() int { return len(items) }

func Clear() {
	for name := range items {
		delete(items, name)
	}
}
