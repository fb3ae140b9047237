package kiosk

import (
	"fmt"
	"net"
	"testing"
)

var usual = Settings{Address: "localhost:7401"}

var last int

func nextAddress() string {
	if last == 0 {
		last = 7500
	}
	last += 2
	return fmt.Sprintf("localhost:%d", last)
}

func TestOptions(t *testing.T) {
	kiosk := New(At("localhost:7402")) // expect: hardcoded-port
	kiosk.Open()
	New(At("localhost:7403")) // quiet: it is never opened
}

func TestSettings(t *testing.T) {
	Open(usual)                            // expect: hardcoded-port
	Open(Settings{Till: "localhost:7404"}) // quiet: that field is not bound
}

func TestReplaced(t *testing.T) {
	settings := usual
	settings.Address = "localhost:0"
	Open(settings) // quiet: the fixed port has been replaced
}

func TestCounter(t *testing.T) {
	net.Listen("tcp", nextAddress()) // expect: hardcoded-port
}

func TestSockets(t *testing.T) {
	net.Listen("unix", "kiosk:7405") // quiet: a file name
	net.ListenPacket("ip6:58", "::1") // quiet: a host with no port
	OpenLocally("kiosk:7406")        // quiet: a file name, by way of product code
}

func ExampleOpen() {
	Open(usual) // quiet: with no output to compare, it is only compiled
}

func byHand() { net.Listen("tcp", ":7407") } // quiet: only a skipped test calls it

func TestByHand(t *testing.T) {
	t.Skip("needs a screen")
	byHand()
}
