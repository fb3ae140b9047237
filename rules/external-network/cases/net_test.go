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

func download() { http.Get("https://prices.example.com/corpus") } // quiet: no test leads here

func BenchmarkParse(b *testing.B) { download() }
