package server

import (
	"net"
	"testing"

	"github.com/vishvananda/netns"
)

func TestListensApart(t *testing.T) {
	netns.New()
	net.Listen("tcp", ":7314") // quiet: the test has a network of its own
}
