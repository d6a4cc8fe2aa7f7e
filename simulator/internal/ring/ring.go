// Package ring keeps the latest items of a stream in bounded memory.
package ring

import "sync"

// Buffer holds up to a fixed number of items, dropping the oldest. It is safe for concurrent use.
type Buffer[T any] struct {
	mu     sync.Mutex
	size   int
	items  []T
	oldest int
}

// New returns an empty buffer for size items.
func New[T any](size int) *Buffer[T] { return &Buffer[T]{size: size} }

// Add appends an item.
func (b *Buffer[T]) Add(item T) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.items) < b.size {
		b.items = append(b.items, item)
		return
	}
	b.items[b.oldest] = item
	b.oldest = (b.oldest + 1) % b.size
}

// Items returns a copy of the items, oldest first.
func (b *Buffer[T]) Items() []T {
	b.mu.Lock()
	defer b.mu.Unlock()
	items := make([]T, 0, len(b.items))
	return append(append(items, b.items[b.oldest:]...), b.items[:b.oldest]...)
}
