package example

import (
	"testing"
	"time"
	"github.com/stretchr/testify/require"
)

func TestReplicas(t *testing.T) {
	east := Replica()
	west := Replica()
	require.Eventually(t, func() bool { return east.Len() == 1 }, time.Second, time.Millisecond) // expect: proxy-wait
	require.Equal(t, 1, west.Len())
	require.Eventually(t, func() bool { return west.Len() == 2 }, time.Second, time.Millisecond) // quiet: the same object
	require.Equal(t, "jam", west.Last())
}
