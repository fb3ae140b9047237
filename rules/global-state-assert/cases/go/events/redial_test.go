package events

import "testing"

func TestRedials(t *testing.T) {
	dials++
}
