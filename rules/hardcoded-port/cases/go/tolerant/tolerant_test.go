package tolerant

import (
	"fmt"
	"log"
	"net"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"
)

func init() {
	go func() {
		log.Println(http.ListenAndServe("localhost:6161", nil)) // quiet: for a person's profiler, and a failure is only logged
	}()
}

func TestOpens(t *testing.T) {
	stall := &Stall{Name: "tea", Addr: ":4701"} // expect: hardcoded-port
	if err := stall.Start(); err != nil {
		t.Fatal(err)
	}
}

func TestOpensWithALibrary(t *testing.T) {
	stall := &Stall{Name: "tea", Addr: ":4702"} // expect: hardcoded-port
	err := stall.Start()
	require.NoError(t, err)
}

func TestNeedsAName(t *testing.T) {
	var err error
	stall := &Stall{Addr: ":4703"} // quiet: the start is meant to fail
	err = stall.Start()
	require.Error(t, err)
}

func TestSaysWhichError(t *testing.T) {
	stall := &Stall{Addr: ":4704"} // quiet: the start is meant to fail
	require.Equal(t, ErrNoName, stall.Start())
}

func open(stall Stall) error { return stall.Start() }

func TestTable(t *testing.T) {
	rows := []struct {
		stall   Stall
		wantErr bool
	}{
		{stall: Stall{Addr: ":4705"}, wantErr: true},               // quiet: the row expects an error
		{stall: Stall{Name: "jam", Addr: ":4706"}, wantErr: false}, // expect: hardcoded-port
	}
	for _, row := range rows {
		t.Log(open(row.stall))
	}
}

func firstFree() net.Listener {
	for port := 4710; port < 4790; port++ {
		listener, err := net.Listen("tcp", fmt.Sprintf(":%d", port)) // quiet: a port that is taken is passed over
		if err == nil {
			return listener
		}
	}
	return nil
}

func openThree() error {
	for port := 4791; port < 4794; port++ {
		_, err := net.Listen("tcp", fmt.Sprintf(":%d", port)) // expect: hardcoded-port
		if err != nil {
			return err
		}
	}
	return nil
}
