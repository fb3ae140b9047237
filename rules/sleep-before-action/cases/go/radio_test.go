package radio

import (
	"net"
	"testing"
	"time"
)

func TestReloads(t *testing.T) {
	reloaded := make(chan bool)
	go Run(reloaded)
	// Give the daemon time to start.
	time.Sleep(time.Second) // expect: sleep-before-action
	Hangup()
	<-reloaded
}

func TestAccepts(t *testing.T) {
	listener, _ := net.Listen("tcp", "127.0.0.1:0")
	go Serve(listener)
	// Wait for the server to start.
	time.Sleep(time.Second) // quiet: a bound listener queues its clients
	Dial(listener.Addr())
}
