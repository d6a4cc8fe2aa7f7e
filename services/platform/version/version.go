// Package version says which build is running.
package version

// Current is set by the linker.
var Current = "dev"
