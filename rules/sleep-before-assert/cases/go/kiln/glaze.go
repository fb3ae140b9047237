package kiln

import "time"

type Glaze struct{ brushed time.Time }

func Brush() *Glaze { return &Glaze{brushed: time.Now()} }

func (g *Glaze) span() time.Duration { return time.Since(g.brushed) }

func (g *Glaze) Sheen() string {
	if g.span() > 20*time.Millisecond {
		return "matt"
	}
	return "gloss"
}
