package token

import "time"

type Token struct{ expires time.Time }

func Issue(ttl time.Duration) Token { return Token{expires: time.Now().Add(ttl)} }

func IssueAt(now time.Time, ttl time.Duration) Token { return Token{expires: now.Add(ttl)} }

func (k Token) Valid() bool { return k.ValidAt(time.Now()) }

func (k Token) ValidAt(now time.Time) bool { return now.Before(k.expires) }
