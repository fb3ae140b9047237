package queue

import (
	"testing"
	"time"

	"example.com/depot"
	"example.com/depot/testutil"
	"github.com/stretchr/testify/suite"
)

func settle() { // expect: redeclared-sleep
	time.Sleep(20 * time.Millisecond)
}

func nap(d time.Duration) { // expect: redeclared-sleep
	time.Sleep(d)
}

func linger() { // expect: redeclared-sleep
	<-time.After(30 * time.Millisecond)
}

func rest(t *testing.T) { // expect: redeclared-sleep
	t.Helper()
	time.Sleep(20 * time.Millisecond)
}

func flush() { // quiet: a zero delay
	time.Sleep(0)
}

func slowAnswer() int { // quiet: delivers a value late
	time.Sleep(20 * time.Millisecond)
	return 7
}

func stopSlowly(q *depot.Queue) { // quiet: does other work too
	q.Stop()
	time.Sleep(20 * time.Millisecond)
}

func TestDelays(t *testing.T) {
	settle()
	nap(5 * time.Millisecond)
	linger()
	rest(t)
	flush()
	breathe()
	testutil.Pause(5 * time.Millisecond)
	stopSlowly(depot.NewQueue())
	go slowAnswer()
}

func TestClosure(t *testing.T) {
	t.Run("tick", func(t *testing.T) {
		tick := func() { // expect: redeclared-sleep
			time.Sleep(20 * time.Millisecond)
		}
		tick()
	})
}

type QueueSuite struct{ suite.Suite }

func (s *QueueSuite) idle() { // expect: redeclared-sleep
	time.Sleep(20 * time.Millisecond)
}

func (s *QueueSuite) TestIdles() { s.idle() }

func TestQueueSuite(t *testing.T) {
	suite.Run(t, new(QueueSuite))
}
