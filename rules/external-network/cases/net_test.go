package example

import (
	"net"
	"net/http"
	"testing"
)

func TestWorks(t *testing.T) {
	http.Get("https://example.com/") // expect: external-network
	net.Dial("udp", "example.com:53") // quiet: nothing is sent
}
