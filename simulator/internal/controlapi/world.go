package controlapi

import (
	"context"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/ledgerway/ledgerway/simulator/control"
	"github.com/ledgerway/ledgerway/simulator/internal/worlds"
)

func (a *API) mountWorld() {
	command(a, operation("addFaults", http.MethodPost, "/faults", "Append faults to the script"),
		func(world *worlds.World, in withBody[[]control.Fault]) error {
			if err := world.Faults.Add(in.Body); err != nil {
				return huma.Error422UnprocessableEntity(err.Error())
			}
			return nil
		})
	query(a, operation("listFaults", http.MethodGet, "/faults", "Read the script, with each fault's hits"),
		func(world *worlds.World, _ InWorld) ([]control.Fault, error) { return world.Faults.List(), nil })
	command(a, operation("clearFaults", http.MethodDelete, "/faults", "Empty the script, and end its delays"),
		func(world *worlds.World, _ InWorld) error {
			world.Faults.Clear()
			return nil
		})

	query(a, operation("readSettings", http.MethodGet, "/settings", "Read the settings that have been set"),
		func(world *worlds.World, _ InWorld) (*control.Settings, error) { return world.Books.Settings(), nil })
	command(a, operation("setSettings", http.MethodPut, "/settings", "Replace all settings"),
		func(world *worlds.World, in withBody[control.Settings]) error {
			return world.Books.SetSettings(in.Body)
		})

	query(a, operation("readClock", http.MethodGet, "/clock", "Read the world's time"),
		func(world *worlds.World, _ InWorld) (control.Clock, error) {
			return control.Clock{Now: world.Books.Now()}, nil
		})
	command(a, operation("advanceClock", http.MethodPost, "/clock", "Move the world's time forward"),
		func(world *worlds.World, in withBody[control.ClockMove]) error {
			return world.Books.Advance(time.Duration(in.Body.Advance))
		})

	query(a, operation("readJournal", http.MethodGet, "/journal", "List the latest requests and webhooks"),
		func(world *worlds.World, _ InWorld) ([]control.Request, error) { return world.Journal.Items(), nil })

	huma.Register(a.huma, operation("reset", http.MethodPost, "/reset", "Forget the world"),
		func(ctx context.Context, in *InWorld) (*struct{}, error) {
			return nil, a.problem(ctx, a.Worlds.Reset(in.Env))
		})
}
