package cases

import (
	"context"
	"testing"
)

func TestAisles(t *testing.T) {
	store, log := Open(), OpenLog()
	defer store.Close() // expect: early-teardown
	defer log.Close()   // quiet: no subtest uses it
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel() // expect: early-teardown
	for _, name := range []string{"tea", "jam"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			store.Find(ctx, name)
		})
	}
}

func TestGrouped(t *testing.T) {
	store := Open()
	defer store.Close() // quiet: the group returns only when its subtests have ended
	t.Run("group", func(t *testing.T) {
		t.Run("tea", func(t *testing.T) {
			t.Parallel()
			store.Count("tea")
		})
	})
}

func TestBorrowsAField(t *testing.T) {
	store := Open()
	defer store.Close() // quiet: the subtest takes only its logger
	t.Run("tea", func(t *testing.T) {
		t.Parallel()
		Price(t, store.logger)
	})
}

func TestBorrowsInParallel(t *testing.T) {
	pool := NewPool()
	mine := pool.Acquire()
	defer pool.Release(mine) // quiet: the subtest uses the pool, which stays
	t.Run("tea", func(t *testing.T) {
		t.Parallel()
		pool.Acquire()
	})
}
