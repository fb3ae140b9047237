package server

const metricsAddress = "127.0.0.1:4302"

func runServer(options Options) *Server {
	s := New(options)
	go s.Start()
	return s
}
