package token

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
)

func TestValidJustBeforeExpiry(t *testing.T) {
	tok := Issue(20 * time.Millisecond)
	time.Sleep(19 * time.Millisecond) // purpose: clock
	if !tok.Valid() {
		t.Fatal("expired early")
	}
}

func TestValidAtAGivenTime(t *testing.T) {
	now := time.Now()
	tok := IssueAt(now, 20*time.Millisecond)
	if !tok.ValidAt(now.Add(19 * time.Millisecond)) { // quiet: the time is passed in
		t.Fatal("expired early")
	}
}

func TestValidInABubble(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tok := Issue(20 * time.Millisecond)
		time.Sleep(19 * time.Millisecond) // role: virtual
		require.True(t, tok.Valid())
	})
}

func TestExpires(t *testing.T) {
	ttl := 20 * time.Millisecond
	tok := Issue(ttl)
	time.Sleep(50 * time.Millisecond) // quiet: outlasts the time-to-live
	require.False(t, tok.Valid())
}
