package example

import (
	"bufio"
	"sync"
	"testing"
)

func echo(t *testing.T, lines *bufio.Scanner) {
	go func() { // expect: unjoined-task
		for lines.Scan() {
			t.Log(lines.Text())
		}
	}()
}

func TestLogs(t *testing.T) {
	oven, cooled := Light(), make(chan struct{})
	defer oven.Stop()
	go func() { // expect: unjoined-task
		t.Logf("baked %d", oven.Bake())
	}()
	go func() { // quiet: it logs only if something goes wrong
		if err := oven.Clean(); err != nil {
			t.Log(err)
		}
	}()
	go func() { // quiet: the test waits for it
		defer close(cooled)
		t.Log(oven.Cool())
	}()
	<-cooled
}

func TestCounts(t *testing.T) {
	var late, early sync.WaitGroup
	go func() {
		late.Add(1) // expect: unjoined-task
		defer late.Done()
		Knead()
	}()
	early.Add(1)
	go func() {
		defer early.Done()
		early.Add(1) // quiet: the group is held open
		go Rise(&early)
	}()
	late.Wait()
	early.Wait()
}

func mustLoad(t *testing.T, oven *Oven) {
	if !oven.Load() {
		t.Error("full")
	}
}

func TestActsInTheBackground(t *testing.T) {
	oven := Light()
	go mustLoad(t, oven) // quiet: it acts, and the test waits for the effect
	go func() {          // quiet: it only says that its own work succeeded
		if e := oven.Heat(); e != nil {
			t.Error(e)
		}
	}()
	<-oven.Done()
}
