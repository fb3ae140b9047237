package events

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestNothingIsDialledAtFirst(t *testing.T) {
	require.Equal(t, 0, dials) // expect: global-state-assert
	before := dials
	require.Equal(t, before, dials) // quiet: compared with an earlier reading
}
