package cases

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func sale() Sale { return Sale{At: time.Now()} }

func TestDates(t *testing.T) {
	assert.Equal(t, time.Now().Add(time.Hour).Unix(), Print().Due.Unix()) // expect: clock-read-twice
	assert.InDelta(t, time.Now().Unix(), Print().At.Unix(), 2)            // quiet: a tolerance
}

func TestTable(t *testing.T) {
	input := sale()
	now := time.Now() // expect: clock-read-twice
	for _, row := range []Row{{wantAt: now.Unix()}} {
		row.check(t, input)
	}
}

func TestTableWithOneReading(t *testing.T) {
	now := time.Now() // quiet: the input has it too
	for _, row := range []Row{{at: now, wantAt: now.Unix()}} {
		row.check(t, sale())
	}
}

func TestGivenInPassing(t *testing.T) {
	now := time.Now()
	assert.NoError(t, Ledger().Add(Sale{At: now}))
	assert.Equal(t, now, Ledger().Last().At) // quiet: the ledger was given this reading
}

func TestGivesUp(t *testing.T) {
	ctx := t.Context()
	assert.Equal(t, ctx.Err(), PrintWithin(ctx)) // quiet: an error, and no time
}
