package beside

import (
	"net"
	"os"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.test/internal/synctest"
)

func put(t *testing.T, conn net.Conn, line string) {
	_, err := conn.Write([]byte(line))
	require.NoError(t, err)
}

func TestProducer(t *testing.T) {
	conn := Dial()
	go func() {
		time.Sleep(20 * time.Millisecond) // quiet: the check inside the helper is a part of writing
		put(t, conn, "late")
	}()
	go func() {
		time.Sleep(20 * time.Millisecond) // expect: unlabelled-wait
		require.Equal(t, 1, Open())
	}()
}

func TestFeed(t *testing.T) {
	conn := Dial()
	for i := 0; i < 5; i++ {
		if _, err := conn.Write([]byte{1}); err != nil {
			t.Fatal(err)
		}
		time.Sleep(20 * time.Millisecond) // quiet: it paces input
	}
	for i := 0; i < 5; i++ {
		require.NoError(t, Start())
		time.Sleep(20 * time.Millisecond) // expect: unlabelled-wait
		Stop()
	}
}

func TestAsAChildProcess(t *testing.T) {
	if os.Getenv("ROLE") == "stuck" {
		time.Sleep(time.Minute) // quiet: it keeps a child process there
		os.Exit(1)
	}
}

func TestWaitsThatAreNoDelays(t *testing.T) {
	var first, second sync.WaitGroup
	first.Wait()  // quiet: a wait group, whatever the project's own Wait does
	second.Wait() // quiet: the same
	sink := &Sink{}
	sink.Flush() // quiet: it hands over a request, under a time-out
	limit := time.After(time.Second) // quiet: the limit of the wait below
	require.NoError(t, Plugin().Wait("ready", limit))
}

func TestInAWrappedBubble(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		time.Sleep(time.Hour) // quiet: virtual
	})
}
