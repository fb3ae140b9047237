package kiln

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestLetsTheLogOutBeforeFailing(t *testing.T) {
	shelf := Open()
	if err := shelf.Load("vase"); err != nil {
		time.Sleep(time.Second) // quiet: the test has failed already
		t.Fatal(err)
	}
	require.Equal(t, 1, shelf.Count())
}

func TestBadSettings(t *testing.T) {
	isLit := false
	feed := Follow(func(lit bool) { isLit = lit })
	feed.Send("lit")
	require.Eventually(t, func() bool { return isLit }, time.Second, time.Millisecond)
	feed.Send("???")
	time.Sleep(50 * time.Millisecond) // quiet: the wait has shown this already
	require.True(t, isLit)
}
