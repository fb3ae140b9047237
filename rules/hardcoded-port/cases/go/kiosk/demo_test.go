//go:build ignore

package kiosk

import (
	"net"
	"testing"
)

func TestDemo(t *testing.T) {
	net.Listen("tcp", ":7408") // quiet: the file is never built
}
