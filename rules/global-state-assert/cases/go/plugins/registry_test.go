package plugins

import (
	"testing"

	"github.com/onsi/gomega"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestRegisters(t *testing.T) {
	Register("csv")
	require.True(t, Has("csv")) // quiet: its own entry
}

func TestStartsEmpty(t *testing.T) {
	if Count() != 0 { // expect: global-state-assert
		t.Fatal("not empty")
	}
}

func TestDirect(t *testing.T) {
	t.Run("empty", func(t *testing.T) {
		assert.Empty(t, registered) // expect: global-state-assert
	})
}

func TestGomega(t *testing.T) {
	g := gomega.NewWithT(t)
	g.Expect(Count()).To(gomega.Equal(0)) // expect: global-state-assert
}

func TestGrows(t *testing.T) {
	before := Count()
	Register("tsv")
	require.Equal(t, before+1, Count()) // quiet: compares with an earlier reading
}

func TestFillsItsOwn(t *testing.T) {
	r := NewRegistry()
	r.Register("csv")
	require.Equal(t, 1, r.Count()) // quiet: a registry per test
}

func TestItsOwnStartsEmpty(t *testing.T) {
	r := NewRegistry()
	if r.Count() != 0 { // quiet: a registry per test
		t.Fatal("not empty")
	}
}
