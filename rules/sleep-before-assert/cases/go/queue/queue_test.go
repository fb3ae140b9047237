package queue

import (
	"testing"
	"time"

	"example.com/depot"
	"example.com/depot/testutil"
	"github.com/onsi/gomega"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/stretchr/testify/suite"
)

func TestSleepsForAResult(t *testing.T) {
	var total int
	go func() { total = depot.Sum(2, 3) }()
	time.Sleep(20 * time.Millisecond) // expect: sleep-before-assert
	if total != 5 {
		t.Fatalf("total: %d", total)
	}
}

func TestReceivesAResult(t *testing.T) {
	totals := make(chan int)
	go func() {
		time.Sleep(20 * time.Millisecond) // role: fixture
		totals <- depot.Sum(2, 3)
	}()
	if total := <-totals; total != 5 { // quiet: receives from a channel
		t.Fatalf("total: %d", total)
	}
}

func TestSubtest(t *testing.T) {
	t.Run("one job", func(t *testing.T) {
		t.Parallel()
		q := depot.NewQueue()
		q.Push("a")
		<-time.After(30 * time.Millisecond) // expect: sleep-before-assert
		assert.Equal(t, 1, q.Done())
	})
}

func TestHelperInAnotherFile(t *testing.T) {
	q := depot.NewQueue()
	q.Push("a")
	time.Sleep(20 * time.Millisecond) // expect: sleep-before-assert
	checkDone(t, q)
}

func TestGomega(t *testing.T) {
	g := gomega.NewWithT(t)
	q := depot.NewQueue()
	q.Push("a")
	time.Sleep(20 * time.Millisecond) // expect: sleep-before-assert
	g.Expect(q.Done()).To(gomega.Equal(1))
}

func TestCleanup(t *testing.T) {
	q := depot.NewQueue()
	t.Cleanup(func() {
		q.Stop()
		time.Sleep(20 * time.Millisecond) // expect: sleep-before-assert
		require.True(t, q.Stopped())
	})
}

func TestThenEventually(t *testing.T) {
	q := depot.NewQueue()
	q.Push("a")
	time.Sleep(20 * time.Millisecond) // quiet: a condition wait comes next
	require.Eventually(t, q.Idle, time.Second, 5*time.Millisecond)
	require.Equal(t, 1, q.Done())
}

func TestThenSharedPoller(t *testing.T) {
	q := depot.NewQueue()
	q.Push("a")
	time.Sleep(20 * time.Millisecond) // quiet: the project's poller comes next
	testutil.WaitFor(t, "an idle queue", q.Idle)
	checkDone(t, q)
}

func TestNothingFails(t *testing.T) {
	q := depot.NewQueue()
	time.Sleep(20 * time.Millisecond) // quiet: checks that nothing happened
	assert.Empty(t, q.Errors())
}

func TestGuarded(t *testing.T) {
	q := depot.NewQueue()
	select {
	case <-q.Ready():
	case <-time.After(time.Second): // role: guard
		t.Fatal("not ready")
	}
	require.True(t, q.Idle())
}

type QueueSuite struct{ suite.Suite }

func (s *QueueSuite) TestDrains() {
	q := depot.NewQueue()
	q.Push("a")
	time.Sleep(20 * time.Millisecond) // expect: sleep-before-assert
	s.Require().Equal(1, q.Done())
}

func TestQueueSuite(t *testing.T) {
	suite.Run(t, new(QueueSuite))
}

func untilIdle(q *Queue) {
	ticker := time.NewTicker(time.Millisecond)
	for {
		if q.Idle() {
			return
		}
		<-ticker.C
	}
}

func TestPollsByTickerAfterAPause(t *testing.T) {
	q := New()
	go q.Run()
	time.Sleep(20 * time.Millisecond) // quiet: the poll makes up for it
	untilIdle(q)
	if q.Done() != 1 {
		t.Fatal("nothing was done")
	}
}
