// Package changelog keeps records in a file, one JSON line each, so that a process can rebuild its state.
package changelog

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
)

// Log is an append-only file of records. It is not safe for concurrent use.
type Log[T any] struct {
	file *os.File
	size int64 // Where the last whole line ends.
}

// Open creates or opens the file, and passes each record in it to replay.
// A last line that was cut short was never acknowledged: it is ignored, then overwritten.
func Open[T any](path string, replay func(T)) (*Log[T], error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	log := &Log[T]{file: file}
	reader := bufio.NewReader(file)
	for number := 1; ; number++ {
		line, err := reader.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return log, nil
		}
		var record T
		if err == nil {
			err = json.Unmarshal(line, &record)
		}
		if err != nil {
			return nil, errors.Join(fmt.Errorf("%s, line %d: %w", path, number, err), file.Close())
		}
		replay(record)
		log.size += int64(len(line))
	}
}

// Append hands a record to the operating system, so that it outlives this process however that ends.
func (l *Log[T]) Append(record T) error {
	line, err := json.Marshal(record)
	if err != nil {
		return err
	}
	written, err := l.file.WriteAt(append(line, '\n'), l.size)
	if err != nil {
		return err
	}
	l.size += int64(written)
	return nil
}

// Close flushes the file to disk and closes it.
func (l *Log[T]) Close() error {
	return errors.Join(l.file.Sync(), l.file.Close())
}
