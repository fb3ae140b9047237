package queue

import (
	"testing"
	"testing/synctest"
	"time"

	"example.com/depot"
	"example.com/depot/testutil"
	"github.com/onsi/gomega"
	"github.com/stretchr/testify/require"
	"github.com/stretchr/testify/suite"
)

func TestBare(t *testing.T) {
	q := depot.NewQueue()
	time.Sleep(20 * time.Millisecond) // role: pause // expect: unlabelled-wait
	q.Stop()
}

func TestReceive(t *testing.T) {
	t.Run("stop", func(t *testing.T) {
		t.Parallel()
		q := depot.NewQueue()
		<-time.After(30 * time.Millisecond) // expect: unlabelled-wait
		q.Stop()
	})
}

func TestCleanup(t *testing.T) {
	q := depot.NewQueue()
	t.Cleanup(func() {
		q.Stop()
		time.Sleep(20 * time.Millisecond) // expect: unlabelled-wait
	})
}

func TestDirective(t *testing.T) {
	q := depot.NewQueue()
	//nolint:forbidigo
	time.Sleep(20 * time.Millisecond) // expect: unlabelled-wait
	q.Stop()
}

func TestReason(t *testing.T) {
	q := depot.NewQueue()
	// Job names hold the millisecond, and these two must differ.
	time.Sleep(20 * time.Millisecond) // quiet: has a reason
	q.Push("b")
}

func TestLabels(t *testing.T) {
	q := depot.NewQueue()
	testutil.WaitFor(t, "", q.Idle)                                // expect: unlabelled-wait
	testutil.WaitFor(t, "an idle queue", q.Idle)                   // quiet: has a label
	require.Eventually(t, q.Idle, time.Second, 5*time.Millisecond) // quiet: a library wait
	gomega.NewWithT(t).Eventually(q.Idle).Should(gomega.BeTrue())  // quiet: a library wait
}

func TestVirtual(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		time.Sleep(time.Hour) // role: virtual
	})
}

func TestYield(t *testing.T) {
	time.Sleep(0) // role: yield
}

func TestGuard(t *testing.T) {
	q := depot.NewQueue()
	select {
	case <-q.Ready():
	case <-time.After(time.Second): // role: guard
		t.Fatal("not ready")
	}
}

func TestPollStep(t *testing.T) {
	q := depot.NewQueue()
	for !q.Idle() {
		time.Sleep(20 * time.Millisecond) // role: poll-step
	}
}

func TestProducer(t *testing.T) {
	q := depot.NewQueue()
	go func() {
		time.Sleep(20 * time.Millisecond) // role: fixture
		q.Push("late")
	}()
	<-q.Ready()
}

type QueueSuite struct{ suite.Suite }

func (s *QueueSuite) SetupTest() {
	depot.Warm()
	time.Sleep(20 * time.Millisecond) // expect: unlabelled-wait
}

func (s *QueueSuite) TestStops() { depot.NewQueue().Stop() }

func TestQueueSuite(t *testing.T) {
	suite.Run(t, new(QueueSuite))
}
