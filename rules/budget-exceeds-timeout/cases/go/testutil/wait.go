package testutil

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func Await(t *testing.T, holds func() bool) {
	t.Helper()
	require.Eventually(t, holds, 20*time.Minute, time.Second)
}
