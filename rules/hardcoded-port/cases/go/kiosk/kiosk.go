package kiosk

import "net"

type Settings struct {
	Address string
	Till    string
}

type Kiosk struct{ Settings }

type Option func(*Settings)

func At(address string) Option {
	return func(settings *Settings) { settings.Address = address }
}

func New(options ...Option) *Kiosk {
	var settings Settings
	for _, apply := range options {
		apply(&settings)
	}
	return &Kiosk{Settings: settings}
}

func (k *Kiosk) Open() (net.Listener, error) { return net.Listen("tcp", k.Address) }

func Open(settings Settings) { (&Kiosk{Settings: settings}).Open() }

func OpenLocally(name string) { net.Listen("unix", name) }
