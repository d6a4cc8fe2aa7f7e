// Package settings serves programs that fill a service's Config in code, not from flags.
package settings

import "github.com/alecthomas/kong"

// Defaults returns a Config as the command line would with no flag given.
// It panics if the type's tags are malformed.
func Defaults[Config any]() Config {
	var config Config
	parsed, err := kong.Trace(kong.Must(&config), nil)
	if err == nil {
		err = parsed.ApplyDefaults()
	}
	if err != nil {
		panic(err)
	}
	return config
}
