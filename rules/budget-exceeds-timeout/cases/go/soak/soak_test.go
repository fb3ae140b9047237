package soak

import (
	"testing"
	"time"

	"example.com/depot"
	"github.com/stretchr/testify/require"
)

func TestUnderTheLongerFlag(t *testing.T) {
	q := depot.NewQueue()
	require.Eventually(t, q.Idle, 30*time.Minute, time.Second) // quiet: the most generous line counts
}

func TestOverBothFlags(t *testing.T) {
	q := depot.NewQueue()
	require.Eventually(t, q.Idle, 90*time.Minute, time.Second) // expect: budget-exceeds-timeout
}
