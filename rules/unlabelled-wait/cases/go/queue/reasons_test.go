package queue

import (
	"net/http"
	"testing"
	"time"
)

func TestReasons(t *testing.T) {
	// Names are made from the second.
	if NeedsNewName() {
		time.Sleep(time.Second) // quiet: the comment on its branch says why
	}
	Serve(func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(time.Second) // quiet: latency in a handler
		if _, err := w.Write(nil); err != nil {
			t.Error(err)
		}
	})
}
