package example

import (
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestUnguarded(t *testing.T) {
	counter := &Counter{}
	var group sync.WaitGroup
	for i := 0; i < 100; i++ {
		group.Add(1)
		go func() { // expect: racy-update
			defer group.Done()
			counter.Increment()
		}()
	}
	group.Wait()
	assert.NotNil(t, counter)
}

func TestGuarded(t *testing.T) {
	counter := &Counter{}
	var group sync.WaitGroup
	for i := 0; i < 100; i++ {
		group.Add(1)
		go func() { // quiet: locked
			defer group.Done()
			counter.IncrementSafely()
		}()
	}
	group.Wait()
	assert.NotNil(t, counter)
}

func TestSlots(t *testing.T) {
	counter := &Counter{}
	var group sync.WaitGroup
	for i := 0; i < 100; i++ {
		group.Add(1)
		go func() { // quiet: a slot each
			defer group.Done()
			counter.slots[i]++
		}()
	}
	group.Wait()
	assert.NotNil(t, counter)
}

func TestCapacity(t *testing.T) {
	counter := &Counter{}
	var group sync.WaitGroup
	for _, slot := range counter.slots {
		group.Go(func() { _ = counter.Capacity() + slot }) // quiet: a blank and a named result
	}
	group.Wait()
}
