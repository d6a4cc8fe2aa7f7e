// Package worlds keeps the simulator's separate worlds, one for each {env} of Lemonway's base URL.
package worlds

import (
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync"

	"github.com/gofrs/flock"

	"github.com/ledgerway/ledgerway/simulator/control"
	"github.com/ledgerway/ledgerway/simulator/internal/books"
	"github.com/ledgerway/ledgerway/simulator/internal/faults"
	"github.com/ledgerway/ledgerway/simulator/internal/ring"
)

const maxWorlds = 1000

// The reasons for which a world cannot be had.
var (
	ErrBadName = errors.New("env must be 1 to 64 letters, digits, dots, dashes or underscores")
	ErrTooMany = fmt.Errorf("there are already %d worlds; reset those that are no longer used", maxWorlds)
	ErrClosed  = errors.New("the simulator is stopping")
)

var validName = regexp.MustCompile(`^[A-Za-z0-9._-]{1,64}$`)

// World is everything that one test run can see and change.
type World struct {
	Books    *books.Books
	Faults   faults.Script
	Throttle Throttle
	Journal  *ring.Buffer[control.Request]
}

// Registry opens worlds on first use. It is safe for concurrent use.
type Registry struct {
	dir         string
	dirLock     *flock.Flock
	seed        control.Seed
	journalSize int

	mu     sync.RWMutex
	worlds map[string]*World // Nil once closed.
}

// Open returns a registry whose worlds start from seed and, unless dir is empty, are kept in dir.
func Open(dir string, seed control.Seed, journalSize int) (*Registry, error) {
	r := &Registry{dir: dir, seed: seed, journalSize: journalSize, worlds: map[string]*World{}}
	if dir != "" {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return nil, err
		}
		r.dirLock = flock.New(filepath.Join(dir, "lock"))
		locked, err := r.dirLock.TryLock()
		if err != nil {
			return nil, err
		}
		if !locked {
			return nil, fmt.Errorf("another simulator is using %s", dir)
		}
	}
	if _, err := r.Get(control.DefaultEnv); err != nil {
		return nil, errors.Join(err, r.Close())
	}
	return r, nil
}

// Find returns a world that is already open, or nil.
func (r *Registry) Find(env string) *World {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return r.worlds[env]
}

// Names lists the open worlds.
func (r *Registry) Names() []string {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return slices.Sorted(maps.Keys(r.worlds))
}

// Get returns a world, which it opens if need be.
func (r *Registry) Get(env string) (*World, error) {
	if world := r.Find(env); world != nil {
		return world, nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case r.worlds == nil:
		return nil, ErrClosed
	case r.worlds[env] != nil:
		return r.worlds[env], nil
	case !validName.MatchString(env):
		return nil, ErrBadName
	case len(r.worlds) >= maxWorlds && env != control.DefaultEnv:
		return nil, ErrTooMany
	}
	opened, err := books.Open(r.path(env))
	if err != nil {
		return nil, err
	}
	if err := opened.Seed(r.seed); err != nil {
		return nil, errors.Join(err, opened.Close())
	}
	r.worlds[env] = &World{Books: opened, Journal: ring.New[control.Request](r.journalSize)}
	return r.worlds[env], nil
}

// path spells the name in hexadecimal, since some file systems ignore case.
func (r *Registry) path(env string) string {
	if r.dir == "" {
		return ""
	}
	return filepath.Join(r.dir, "world-"+hex.EncodeToString([]byte(env))+".jsonl")
}

// Reset forgets a world, and its file.
func (r *Registry) Reset(env string) error {
	if !validName.MatchString(env) {
		return ErrBadName
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	var err error
	if world := r.worlds[env]; world != nil {
		delete(r.worlds, env)
		err = world.close()
	}
	if r.dir != "" {
		err = errors.Join(err, os.RemoveAll(r.path(env)))
	}
	return err
}

// ClearFaults empties every script, so that no request is still delayed.
func (r *Registry) ClearFaults() {
	r.mu.RLock()
	defer r.mu.RUnlock()
	for _, world := range r.worlds {
		world.Faults.Clear()
	}
}

// Close closes every world, and frees the directory for another simulator.
func (r *Registry) Close() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	var err error
	for _, world := range r.worlds {
		err = errors.Join(err, world.close())
	}
	r.worlds = nil
	if r.dirLock != nil {
		err = errors.Join(err, r.dirLock.Unlock())
	}
	return err
}

func (w *World) close() error {
	w.Faults.Clear()
	return w.Books.Close()
}
