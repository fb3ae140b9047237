package events

import (
	"runtime"
	"testing"

	"example.com/depot"
	"github.com/stretchr/testify/require"
	"github.com/stretchr/testify/suite"
)

func TestSeesOpen(t *testing.T) {
	seen = append(seen, "open")
	require.Len(t, seen, 1) // expect: global-state-assert
}

func TestSeesClose(t *testing.T) {
	seen = append(seen, "close")
	require.Contains(t, seen, "close") // quiet: its own entry
}

func TestOneHit(t *testing.T) {
	t.Parallel()
	hits.Store(0)
	hits.Add(1)
	require.Equal(t, int64(1), hits.Load()) // expect: global-state-assert
}

func TestAnotherHit(t *testing.T) {
	t.Parallel()
	hits.Add(1)
}

func TestNoLeak(t *testing.T) {
	go depot.Warm()
	require.Equal(t, 2, runtime.NumGoroutine()) // expect: global-state-assert
}

func TestLevels(t *testing.T) {
	require.Len(t, levels, 2) // quiet: never changed
}

func TestFirstLine(t *testing.T) {
	t.Cleanup(func() { lines = nil })
	lines = append(lines, "a")
	require.Len(t, lines, 1) // quiet: every test resets it
}

func TestSecondLine(t *testing.T) {
	t.Cleanup(func() { lines = nil })
	lines = append(lines, "b")
}

type DraftSuite struct{ suite.Suite }

func (s *DraftSuite) SetupTest() { drafts = nil }

func (s *DraftSuite) TestSaves() { drafts = append(drafts, "a") }

func (s *DraftSuite) TestStartsEmpty() {
	s.Empty(drafts) // quiet: reset before each test
}

func TestDraftSuite(t *testing.T) {
	suite.Run(t, new(DraftSuite))
}
