// Package paris gives the time zone in which Lemonway writes its dates.
package paris

import (
	"sync"
	"time"
	_ "time/tzdata" // The container image has no zone files.
)

// Zone returns Europe/Paris.
var Zone = sync.OnceValue(func() *time.Location {
	zone, err := time.LoadLocation("Europe/Paris")
	if err != nil {
		panic(err)
	}
	return zone
})
