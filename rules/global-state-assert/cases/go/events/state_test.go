package events

import "sync/atomic"

var seen []string

var hits atomic.Int64

var lines []string

var drafts []string

var levels = []string{"info", "warn"}

var dials = 0
