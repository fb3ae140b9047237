package example

import . "github.com/onsi/ginkgo/v2"

var _ = It("a", FlakeAttempts(3), func() {}) // expect: retry-mask
var _ = It("b", FlakeAttempts(1), func() {}) // quiet: one attempt
