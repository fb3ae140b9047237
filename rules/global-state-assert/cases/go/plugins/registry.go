package plugins

var registered = map[string]bool{}

func Register(name string) { registered[name] = true }

func Has(name string) bool { return registered[name] }

func Count() int { return len(registered) }

type Registry struct{ names map[string]bool }

func NewRegistry() *Registry { return &Registry{names: map[string]bool{}} }

func (r *Registry) Register(name string) { r.names[name] = true }

func (r *Registry) Count() int { return len(r.names) }
