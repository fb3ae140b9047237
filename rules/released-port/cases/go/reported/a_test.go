package example

import (
	"net"
	"testing"
)

func TestStarts(t *testing.T) {
	listener, _ := net.Listen("tcp", "127.0.0.1:0") // expect: released-port
	address := listener.Addr().String()
	listener.Close()
	go ServeAt(address)
}
