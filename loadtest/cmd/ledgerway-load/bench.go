package main

import (
	"context"
	"fmt"
	"os"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/ledgerway/ledgerway/loadtest/internal/bench"
	"github.com/ledgerway/ledgerway/loadtest/internal/target"
)

type benchCommand struct {
	Target target.Config `embed:""`
	Bench  bench.Config  `embed:""`
	JSON   string        `name:"json" placeholder:"FILE" help:"Write the result to this file too."`
}

func (c benchCommand) Run(ctx context.Context) error {
	sandbox, err := target.Connect(ctx, c.Target)
	if err != nil {
		return err
	}
	result, err := bench.Run(ctx, sandbox, c.Bench)
	if err != nil {
		return err
	}
	fmt.Println(result)
	if c.JSON != "" {
		encoded, err := json.Marshal(result, jsontext.WithIndent("  "))
		if err != nil {
			return err
		}
		if err := os.WriteFile(c.JSON, append(encoded, '\n'), 0o644); err != nil {
			return err
		}
	}
	if result.Errors > 0 {
		return fmt.Errorf("%d requests failed; the first: %s", result.Errors, result.FirstError)
	}
	return nil
}
