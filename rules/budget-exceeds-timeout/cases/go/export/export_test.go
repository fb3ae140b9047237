package export

import (
	"testing"
	"testing/synctest"
	"time"

	"example.com/depot"
	"example.com/depot/testutil"
	"github.com/onsi/gomega"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestConstantInAnotherFile(t *testing.T) {
	q := depot.NewQueue()
	require.Eventually(t, q.Idle, patience, time.Second) // expect: budget-exceeds-timeout
}

func TestNoHeadroom(t *testing.T) {
	q := depot.NewQueue()
	assert.Eventually(t, q.Idle, 10*time.Minute, time.Second) // expect: budget-exceeds-timeout
}

func TestSupportPackage(t *testing.T) {
	q := depot.NewQueue()
	testutil.Await(t, q.Idle) // expect: budget-exceeds-timeout
}

func TestGomega(t *testing.T) {
	g := gomega.NewWithT(t)
	q := depot.NewQueue()
	g.Eventually(q.Idle, 11*time.Minute).Should(gomega.BeTrue()) // expect: budget-exceeds-timeout
}

func TestPause(t *testing.T) {
	time.Sleep(time.Hour) // expect: budget-exceeds-timeout
}

func TestFits(t *testing.T) {
	q := depot.NewQueue()
	require.Eventually(t, q.Idle, 6*time.Minute, time.Second)    // quiet: under ten minutes
	require.Eventually(t, q.Stopped, 6*time.Minute, time.Second) // quiet: budgets are not summed
}

func TestGomegaDefault(t *testing.T) {
	q := depot.NewQueue()
	gomega.NewWithT(t).Eventually(q.Idle).Should(gomega.BeTrue()) // quiet: one second by default
}

func TestUnknown(t *testing.T) {
	q := depot.NewQueue()
	require.Eventually(t, q.Idle, q.Estimate(), time.Second) // quiet: the budget is unknown
}

func TestVirtual(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		time.Sleep(time.Hour) // quiet: virtual time
	})
}

func TestBareNumbersAreNanoseconds(t *testing.T) {
	time.Sleep(2e8)              // quiet: a fifth of a second
	time.Sleep(10 * 1000 * 1000) // quiet: a hundredth
}
