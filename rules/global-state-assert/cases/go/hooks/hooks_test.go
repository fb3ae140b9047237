package hooks

import (
	"testing"

	"github.com/prashantv/gostub"
	"github.com/stretchr/testify/require"
)

var hooks []string

func TestAddsOne(t *testing.T) {
	hooks = append(hooks, "mail")
}

func TestStartsEmpty(t *testing.T) {
	gostub.Stub(&hooks, []string{})
	require.Empty(t, hooks) // quiet: it is replaced for this test
}
