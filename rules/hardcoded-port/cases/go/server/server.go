package server

import (
	"fmt"
	"net/http"
)

type Options struct {
	Port      int
	AdminPort int
}

type Server struct{ options Options }

func New(options Options) *Server { return &Server{options: options} }

func (s *Server) Start() error {
	return http.ListenAndServe(fmt.Sprintf(":%d", s.options.Port), nil)
}
