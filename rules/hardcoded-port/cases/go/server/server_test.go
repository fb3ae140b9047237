package server

import (
	"net"
	"net/http"
	"net/http/httptest"
	"testing"

	"example.com/depot/testutil"
	"github.com/stretchr/testify/require"
)

func TestLiteral(t *testing.T) {
	l, err := net.Listen("tcp", "127.0.0.1:4301") // expect: hardcoded-port
	require.NoError(t, err)
	t.Cleanup(func() { l.Close() })
}

func TestConstantInAnotherFile(t *testing.T) {
	l, err := net.Listen("tcp", metricsAddress) // expect: hardcoded-port
	require.NoError(t, err)
	t.Cleanup(func() { l.Close() })
}

func TestAssigned(t *testing.T) {
	l, err := net.Listen("tcp", "127.0.0.1:0") // quiet: port 0
	require.NoError(t, err)
	t.Cleanup(func() { l.Close() })
}

func TestGoroutine(t *testing.T) {
	go http.ListenAndServe(":4303", nil) // expect: hardcoded-port
}

func TestSupportPackage(t *testing.T) {
	t.Run("fixed", func(t *testing.T) {
		t.Parallel()
		testutil.Listen(t, 4304) // expect: hardcoded-port
	})
	testutil.Listen(t, 0) // quiet: port 0 through a helper
}

func TestOption(t *testing.T) {
	options := Options{
		Port: 4305, // expect: hardcoded-port
	}
	runServer(options)
}

func TestAssignedOption(t *testing.T) {
	options := Options{}
	options.Port = 4306 // expect: hardcoded-port
	runServer(options)
}

func TestZeroOption(t *testing.T) {
	runServer(Options{Port: 0}) // quiet: port 0
}

func TestOptionAsData(t *testing.T) {
	options := Options{AdminPort: 4307} // quiet: never started
	require.Equal(t, 4307, options.AdminPort)
}

func TestDial(t *testing.T) {
	_, err := net.Dial("tcp", "127.0.0.1:4308") // quiet: only dialled
	require.Error(t, err)
}

func TestLoopback(t *testing.T) {
	s := httptest.NewServer(http.NotFoundHandler()) // quiet: the system picks the port
	t.Cleanup(s.Close)
}
