package history

import (
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// File saves trials as gzipped JSON, one to a line. Many goroutines may share it.
type File struct {
	mu         sync.Mutex
	file       *os.File
	compressor *gzip.Writer
	encoder    *jsontext.Encoder
	err        error
}

// NewFile creates or empties the file at path.
func NewFile(path string) (*File, error) {
	file, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	compressor, _ := gzip.NewWriterLevel(file, gzip.BestSpeed) // the level is valid
	return &File{file: file, compressor: compressor, encoder: jsontext.NewEncoder(compressor)}, nil
}

// Add appends a trial. Close reports a failure.
func (f *File) Add(trial *Trial) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.err == nil {
		f.err = json.MarshalEncode(f.encoder, trial)
	}
}

// Close completes the file.
func (f *File) Close() error { return errors.Join(f.err, f.compressor.Close(), f.file.Close()) }

// Each reads a saved history, holding one trial in memory at a time.
func Each(path string, visit func(*Trial)) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	text, err := gzip.NewReader(file)
	if err != nil {
		return fmt.Errorf("%s is not a saved history: %w", path, err)
	}
	for decoder := jsontext.NewDecoder(text); ; {
		var trial Trial
		if err := json.UnmarshalDecode(decoder, &trial); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("%s is damaged or cut short: %w", path, err)
		}
		visit(&trial)
	}
}
