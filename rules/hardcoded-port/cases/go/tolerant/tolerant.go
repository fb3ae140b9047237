package tolerant

import (
	"errors"
	"net"
)

var ErrNoName = errors.New("no name")

type Stall struct {
	Name string
	Addr string
}

func (s *Stall) Start() error {
	if s.Name == "" {
		return ErrNoName
	}
	_, err := net.Listen("tcp", s.Addr)
	return err
}
