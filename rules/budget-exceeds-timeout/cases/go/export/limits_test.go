package export

import "time"

const patience = 12 * time.Minute
