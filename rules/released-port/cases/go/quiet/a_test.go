package example

import (
	"net"
	"testing"
)

func TestStarts(t *testing.T) {
	listener, _ := net.Listen("tcp", "127.0.0.1:0") // quiet: open until the test ends
	address := listener.Addr().String()
	defer listener.Close()
	go Serve(listener)
	Greet(t, address)
}
