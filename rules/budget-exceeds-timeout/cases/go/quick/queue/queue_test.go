package queue

import (
	"testing"
	"time"

	"example.com/depot"
	"github.com/stretchr/testify/require"
)

func TestOverTheFlag(t *testing.T) {
	q := depot.NewQueue()
	require.Eventually(t, q.Idle, time.Minute, time.Second) // expect: budget-exceeds-timeout
}

func TestUnderTheFlag(t *testing.T) {
	q := depot.NewQueue()
	require.Eventually(t, q.Idle, 20*time.Second, time.Second) // quiet: fits the flag
}
