package kiln

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"example.com/depot"
	"example.com/depot/testutil/check"
	"github.com/google/go-cmp/cmp"
	"github.com/stretchr/testify/require"
)

func TestOwnAssertions(t *testing.T) {
	k := depot.NewKiln()
	k.Light()
	check.Equal(t, "lit", k.State())
	check.Equal(t, 0, k.Fired())
	time.Sleep(30 * time.Millisecond) // expect: sleep-before-assert // purpose: bet
	check.Equal(t, "lit", k.State())
	check.Equal(t, 2, k.Fired())
	time.Sleep(30 * time.Millisecond) // purpose: absence
	check.Equal(t, 2, k.Fired())
}

func TestExpectedValueFirst(t *testing.T) {
	k := depot.NewKiln()
	want := k.Load(3)
	k.Start()
	time.Sleep(30 * time.Millisecond) // expect: sleep-before-assert
	require.Equal(t, want, k.Fired())
}

func TestDifferenceWithOptions(t *testing.T) {
	k := depot.NewKiln()
	if diff := cmp.Diff([]string{"mug"}, k.Pots(), depot.AnyOrder); diff != "" {
		t.Fatal(diff)
	}
	k.Push("jug")
	time.Sleep(30 * time.Millisecond) // expect: sleep-before-assert
	if diff := cmp.Diff([]string{"mug", "jug"}, k.Pots(), depot.AnyOrder); diff != "" {
		t.Fatal(diff)
	}
}

func TestGetterNamedLikeAWait(t *testing.T) {
	k := depot.NewKiln()
	k.Start()
	time.Sleep(30 * time.Millisecond) // expect: sleep-before-assert
	require.Equal(t, 2, k.WaitingPots())
}

func TestOrderOfEntries(t *testing.T) {
	l := depot.NewLedger()
	l.Note("tea")
	time.Sleep(time.Microsecond) // purpose: clock
	l.Note("jam")
	require.Equal(t, "jam", l.Last())
}

func TestLateCall(t *testing.T) {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Millisecond)
	defer cancel()
	// run past the deadline
	time.Sleep(10 * time.Millisecond) // purpose: clock
	_, err := depot.NewLedger().Read(ctx)
	require.ErrorIs(t, err, context.DeadlineExceeded)
}

func TestDrainsAChannel(t *testing.T) {
	pots := make(chan string)
	go depot.Unload(pots)
	time.Sleep(30 * time.Millisecond) // purpose: other
	for pot := range pots {
		require.NotEmpty(t, pot)
	}
}

func inBubble(t *testing.T, body func(t *testing.T)) {
	synctest.Test(t, body)
}

func TestInAWrappedBubble(t *testing.T) {
	inBubble(t, func(t *testing.T) {
		k := depot.NewKiln()
		k.Start()
		time.Sleep(time.Second) // role: virtual
		require.Equal(t, 2, k.Fired())
	})
}

func TestLooksAtAChannelOnce(t *testing.T) {
	cooled := make(chan int, 1)
	k := depot.NewKiln()
	k.Report(cooled)
	time.Sleep(30 * time.Millisecond) // purpose: absence
	select {
	case <-cooled:
		t.Fatal("early")
	default:
	}
	k.Vent()
	time.Sleep(30 * time.Millisecond) // expect: sleep-before-assert // purpose: bet
	select {
	case <-cooled:
	default:
		t.Fatal("late")
	}
}

func TestPausesAfterTheLastTry(t *testing.T) {
	k := depot.NewKiln()
	for {
		if !k.TryLight() {
			continue
		}
		time.Sleep(30 * time.Millisecond) // expect: sleep-before-assert
		require.Equal(t, "hot", k.State())
		return
	}
}

func TestTriesEveryKilnAgain(t *testing.T) {
	kilns := depot.Kilns()
again:
	for end := time.Now().Add(time.Second); time.Now().Before(end); {
		for _, k := range kilns {
			if k.State() != "hot" {
				time.Sleep(10 * time.Millisecond)
				continue again
			}
		}
		return
	}
	t.Fatal("cold")
}

func TestOneSubtestEndsWithAPause(t *testing.T) {
	t.Run("lights", func(t *testing.T) {
		depot.NewKiln().Light()
		time.Sleep(30 * time.Millisecond) // purpose: other
	})
	t.Run("is new", func(t *testing.T) {
		require.Equal(t, "cold", depot.NewKiln().State())
	})
}

func degrees(k *depot.Kiln) int {
	answer := make(chan int)
	k.Measure(answer)
	return <-answer
}

func TestAHelperWaitsOnlyForItsOwnAnswer(t *testing.T) {
	k := depot.NewKiln()
	k.Start()
	time.Sleep(30 * time.Millisecond) // expect: sleep-before-assert
	if degrees(k) != 200 {
		t.Fatal("cold")
	}
}

func TestTwoChecksInOneCondition(t *testing.T) {
	k := depot.NewKiln()
	k.Load(2)
	require.Equal(t, 0, k.Broken())
	k.Start()
	time.Sleep(30 * time.Millisecond) // expect: sleep-before-assert
	if k.Broken() != 0 || k.Fired() != 2 {
		t.Fatal("not fired")
	}
}

func TestAMockMustBeCalled(t *testing.T) {
	bell := depot.NewMockBell(t)
	bell.EXPECT().Ring(3)
	depot.NewKiln().Announce(bell)
	time.Sleep(30 * time.Millisecond) // expect: sleep-before-assert
}

func ExampleNewKiln() {
	k := depot.NewKiln()
	k.Start()
	time.Sleep(30 * time.Millisecond) // expect: sleep-before-assert
	fmt.Println(k.State())
	// Output: hot
}

func ExampleKilns() {
	depot.Kilns()[0].Start()
	time.Sleep(30 * time.Millisecond) // quiet: with no output to compare, it is never run
	fmt.Println("lit")
}

func TestTheCodeConsultsTheClock(t *testing.T) {
	var shelf Shelf
	shelf.Place("jug")
	require.Equal(t, 0, shelf.Dry())
	time.Sleep(30 * time.Millisecond) // purpose: clock
	require.Equal(t, 1, shelf.Dry())
}

func TestAnAtomicWasWaitedFor(t *testing.T) {
	k := depot.NewKiln()
	require.Eventually(t, func() bool { return k.Rings.Load() == 1 }, time.Second, time.Millisecond)
	k.Nudge()
	time.Sleep(30 * time.Millisecond) // purpose: absence
	require.Equal(t, 1, k.Rings.Load())
}

func TestAssertionsBoundToTheTest(t *testing.T) {
	require := require.New(t)
	k := depot.NewKiln()
	require.Equal([]string{"jug"}, k.Pots())
	time.Sleep(30 * time.Millisecond) // expect: sleep-before-assert
	require.Equal([]string{"vase"}, k.Pots())
}

func TestToUnlockIsNoAct(t *testing.T) {
	k := depot.NewKiln()
	k.Mu.Unlock()
	time.Sleep(30 * time.Millisecond) // expect: sleep-before-assert
	k.Mu.Lock()
	state := k.Current
	k.Mu.Unlock()
	require.Equal(t, "hot", state)
}

func TestLooksThroughACallback(t *testing.T) {
	k := depot.NewKiln()
	k.Start()
	time.Sleep(30 * time.Millisecond) // expect: sleep-before-assert
	k.WithGauges(func(all map[string]int) {
		require.Equal(t, 900, all["heat"])
	})
}

func TestTheSameLoopTwice(t *testing.T) {
	kilns := depot.Kilns()
	for _, k := range kilns {
		require.Equal(t, 1, k.Round())
	}
	kilns[0].Nudge()
	time.Sleep(30 * time.Millisecond) // purpose: absence
	for _, k := range kilns {
		require.Equal(t, 1, k.Round())
	}
}

func TestALowerBoundOfThePausesOwnLength(t *testing.T) {
	soak := 30 * time.Millisecond
	watch := depot.Stopwatch()
	time.Sleep(soak) // purpose: clock
	require.GreaterOrEqual(t, watch.Read(), soak)
}

func TestAFileMustBeThere(t *testing.T) {
	depot.NewKiln().Journal(t.TempDir())
	time.Sleep(30 * time.Millisecond) // expect: sleep-before-assert
	_, err := os.Stat("journal")
	require.NoError(t, err)
}

func verifyShelves(k *depot.Kiln) error {
	return k.Audit()
}

func TestAHelperGivesItsVerdict(t *testing.T) {
	k := depot.NewKiln()
	k.Start()
	time.Sleep(30 * time.Millisecond) // expect: sleep-before-assert
	require.NoError(t, verifyShelves(k))
}

func TestFailsWithEitherMessage(t *testing.T) {
	rang := false
	k := depot.NewKiln()
	k.OnBell(func() { rang = true })
	k.Start()
	time.Sleep(30 * time.Millisecond) // expect: sleep-before-assert
	if rang != k.Loud {
		if k.Loud {
			t.Error("silence")
		} else {
			t.Error("a bell")
		}
	}
}

func TestEitherPartIsALook(t *testing.T) {
	k := depot.NewKiln()
	k.Start()
	time.Sleep(30 * time.Millisecond) // expect: sleep-before-assert
	if k.Left != 1 && k.Right != 1 {
		t.Fatal("cold")
	}
}

func TestAboveAConvertedZero(t *testing.T) {
	k := depot.NewKiln()
	k.Start()
	time.Sleep(30 * time.Millisecond) // expect: sleep-before-assert
	require.Greater(t, k.Heat, int64(0))
}

func TestAnEmptyListOfAType(t *testing.T) {
	k := depot.NewKiln()
	k.Offer("cup")
	time.Sleep(30 * time.Millisecond) // purpose: absence
	require.Equal(t, []string{}, k.Pots())
}

func TestEachIsAsItWas(t *testing.T) {
	yard := depot.NewYard()
	for _, one := range yard.Kilns {
		require.Equal(t, 1, one.Round())
	}
	yard.Stoke(0)
	time.Sleep(30 * time.Millisecond) // purpose: absence
	for _, kiln := range yard.Kilns {
		require.Equal(t, 1, kiln.Round())
	}
}

func TestTheRecordIsPutBack(t *testing.T) {
	var bells int32
	k := depot.NewKiln()
	k.OnBell(func() { atomic.AddInt32(&bells, 1) })
	k.RingNow()
	require.Equal(t, int32(1), atomic.LoadInt32(&bells))
	atomic.StoreInt32(&bells, 0)
	k.Tap()
	time.Sleep(30 * time.Millisecond) // purpose: absence
	require.Equal(t, int32(0), atomic.LoadInt32(&bells))
}

func TestTurnedAwayAndLetIn(t *testing.T) {
	gate := depot.NewGate()
	require.Equal(t, http.StatusTooManyRequests, gate.Knock("ann").Verdict)
	time.Sleep(300 * time.Millisecond) // purpose: clock
	require.Equal(t, http.StatusAccepted, gate.Knock("ann").Verdict)
}

func TestATableOfKilns(t *testing.T) {
	for _, tc := range kilns {
		k := depot.StartKiln(tc.pots)
		time.Sleep(30 * time.Millisecond) // expect: sleep-before-assert
		if k.Fired() != tc.pots {
			t.Errorf("fired %d", k.Fired())
		}
	}
}

func TestGlazeGoesMatt(t *testing.T) {
	g := Brush()
	time.Sleep(30 * time.Millisecond) // purpose: clock
	require.Equal(t, "matt", g.Sheen())
}

func TestAVariableNamedLikeThePackage(t *testing.T) {
	require := require.New(t)
	k := depot.NewKiln()
	require.Equal(2, k.Load(2))
	require.Equal("lit", k.State())
	k.Tap()
	time.Sleep(30 * time.Millisecond) // purpose: absence
	_, err := k.Open()
	require.Nil(err, "the door opens")
	require.Equal("lit", k.State())
}

func requireNoBell(t *testing.T, k *depot.Kiln) {
	rung := k.Bells()
	if len(rung) > 0 {
		t.Fatal("a bell")
	}
}

func TestAHelperNamedForFindingNothing(t *testing.T) {
	k := depot.NewKiln()
	k.Tap()
	time.Sleep(30 * time.Millisecond) // purpose: absence
	requireNoBell(t, k)
}

func TestTwoReadingsAtOnce(t *testing.T) {
	k := depot.NewKiln()
	lit, fired := k.Lit(), k.Fired()
	require.Equal(t, 1, lit)
	require.Equal(t, 2, fired)
	k.Tap()
	time.Sleep(30 * time.Millisecond) // purpose: absence
	require.Equal(t, 2, k.Fired())
}

func TestTheSnapshotComesFirst(t *testing.T) {
	var bells atomic.Int32
	k := depot.NewKiln()
	k.OnBell(func() { bells.Add(1) })
	before := bells.Load()
	k.Start()
	time.Sleep(30 * time.Millisecond) // expect: sleep-before-assert
	require.NotEqual(t, before, bells.Load())
}

func TestAReadBlocks(t *testing.T) {
	line := depot.OpenLine()
	buffer := make([]byte, 8)
	time.Sleep(10 * time.Millisecond) // purpose: other
	n, _ := line.Read(buffer)
	require.Equal(t, 3, n)
}

func load(t *testing.T, k *depot.Kiln, pot string) {
	shelf := k.Load(pot)
	if shelf != "top" {
		t.Fatal("misplaced")
	}
}

func TestAHelperChecksItsOwnAct(t *testing.T) {
	k := depot.NewKiln()
	time.Sleep(30 * time.Millisecond) // purpose: other
	load(t, k, "cup")
	<-k.Fired
}

func ExampleKiln_Chime() {
	k := depot.NewKiln()
	k.Chime(os.Stdout)
	time.Sleep(30 * time.Millisecond) // expect: sleep-before-assert
	// Output: ding
}

func TestAHandleOfTheProjectsOwn(t *testing.T) {
	assert := depot.NewAssert(t)
	k := depot.NewKiln()
	assert.Equal("lit", k.State())
	k.Tap()
	time.Sleep(30 * time.Millisecond) // purpose: absence
	assert.Equal("lit", k.State())
}

func TestMetricsAreCompared(t *testing.T) {
	k := depot.NewKiln()
	k.Start()
	time.Sleep(30 * time.Millisecond) // expect: sleep-before-assert
	if err := depot.CollectAndCompare(k.Gauge, "fired 1"); err != nil {
		t.Fatal(err)
	}
}
