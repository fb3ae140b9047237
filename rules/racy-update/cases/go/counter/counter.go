package example

import "sync"

type Counter struct {
	mu    sync.Mutex
	total int
	slots [100]int
}

func (c *Counter) Increment() { c.total++ }

func (c *Counter) IncrementSafely() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.Increment()
}

func (c *Counter) Capacity() (size int) {
	size = len(c.slots)
	return size
}
