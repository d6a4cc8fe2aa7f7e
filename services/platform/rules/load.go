package rules

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"strings"
	_ "time/tzdata" // the image has no zone database

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Example is a realistic rules file, to start from.
//
//go:embed example.yaml
var Example []byte

// Load reads and checks a rules file. An empty path gives the defaults: no fees, and cautious limits.
func Load(path string) (*Rules, error) {
	if path == "" {
		return Parse(nil)
	}
	source, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("rules file: %w", err)
	}
	rules, err := Parse(source)
	if err != nil {
		return nil, fmt.Errorf("rules file %s: %w", path, err)
	}
	return rules, nil
}

// Parse is Load for a file's content. Its errors name the line.
func Parse(source []byte) (*Rules, error) {
	source, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), source)
	if err != nil {
		return nil, err
	}
	// The parser counts a comment that ends in CRLF as two lines.
	file, err := parser.ParseBytes(bytes.ReplaceAll(source, []byte("\r\n"), []byte("\n")), 0)
	if err != nil {
		return nil, located(err)
	}
	var body ast.Node
	for _, document := range file.Docs {
		if document.Body == nil {
			continue
		}
		if body != nil {
			return nil, atNode(document.Body, "a second YAML document begins; keep all the rules in one")
		}
		body = document.Body
	}

	rules := &Rules{TimeZone: "UTC", Risk: defaultRisk}
	if body != nil {
		if err := checkScalars(body); err != nil {
			return nil, err
		}
		if err := yaml.NodeToValue(body, rules, yaml.Strict()); err != nil {
			return nil, located(err)
		}
	}
	if path, err := rules.check(); err != nil {
		return nil, atNode(nearest(body, path), strings.TrimPrefix(path, "$.")+": "+err.Error())
	}
	rules.fillCurrencies()
	return rules, nil
}

func located(err error) error {
	if fault, ok := errors.AsType[yaml.Error](err); ok && fault.GetToken() != nil {
		return fmt.Errorf("line %d: %s", fault.GetToken().Position.Line, fault.GetMessage())
	}
	return err
}

func atNode(node ast.Node, message string) error {
	if node == nil {
		return errors.New(message)
	}
	return fmt.Errorf("line %d: %s", node.GetToken().Position.Line, message)
}

// nearest finds the key at a path or, for one that is missing, the closest around it.
func nearest(body ast.Node, path string) ast.Node {
	for body != nil && len(path) > 1 {
		for _, node := range ast.Filter(ast.MappingValueType, body) {
			if key := node.(*ast.MappingValueNode).Key; key.GetPath() == path {
				return key
			}
		}
		if compiled, err := yaml.PathString(path); err == nil {
			if node, err := compiled.FilterNode(body); err == nil && node != nil {
				return node
			}
		}
		path = path[:max(0, strings.LastIndexAny(path, ".["))]
	}
	return body
}
