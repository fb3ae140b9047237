package beside

import "time"

type Backoff struct{}

func (b *Backoff) Wait() { time.Sleep(time.Second) }

type Sink struct{ flushSignal chan struct{} }

func (s *Sink) Flush() {
	select {
	case s.flushSignal <- struct{}{}:
	case <-time.After(time.Second):
	}
}
