package pgtest

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/ory/dockertest/v3"
	"github.com/ory/dockertest/v3/docker"

	"github.com/ledgerway/ledgerway/services/platform/pgserver"
)

// Throw-away servers need not survive a power cut, and serve many tests at once.
var serverSettings = []string{"fsync=off", "full_page_writes=off", "max_connections=400"}

// startServer finds a PostgreSQL: at DATABASE_URL, else in Docker, else a private one.
func startServer(ctx context.Context) (url string, stop func() error, err error) {
	if url := os.Getenv("DATABASE_URL"); url != "" {
		return url, func() error { return nil }, nil
	}
	if engine, err := dockertest.NewPool(""); err == nil && engine.Client.Ping() == nil {
		return startContainer(ctx, engine)
	}
	dir, err := os.MkdirTemp("", "ledgerway-test-")
	if err != nil {
		return "", nil, err
	}
	server, err := pgserver.Start(ctx, pgserver.Config{Dir: dir, Password: rand.Text(), Settings: serverSettings})
	if err != nil {
		return "", nil, errors.Join(err, os.RemoveAll(dir))
	}
	return server.URL, func() error { return errors.Join(server.Stop(), os.RemoveAll(dir)) }, nil
}

func startContainer(ctx context.Context, engine *dockertest.Pool) (url string, stop func() error, err error) {
	image := cmp.Or(os.Getenv("TEST_POSTGRES_IMAGE"), "postgres:15")
	repository, tag := docker.ParseRepositoryTag(image)
	password := rand.Text()
	container, err := engine.RunWithOptions(&dockertest.RunOptions{
		Repository:   repository,
		Tag:          tag,
		Env:          []string{"POSTGRES_PASSWORD=" + password},
		Cmd:          strings.Fields("postgres -c " + strings.Join(serverSettings, " -c ")),
		ExposedPorts: []string{"5432/tcp"},
		PortBindings: map[docker.Port][]docker.PortBinding{"5432/tcp": {{HostIP: "127.0.0.1"}}},
	}, func(host *docker.HostConfig) { host.AutoRemove, host.PublishAllPorts = true, false })
	if err != nil {
		return "", nil, fmt.Errorf("run %s (TEST_POSTGRES_IMAGE chooses another): %w", image, err)
	}
	url = fmt.Sprintf("postgres://postgres:%s@%s/postgres?sslmode=disable", password, container.GetHostPort("5432/tcp"))
	engine.MaxWait = 2 * time.Minute
	err = engine.Retry(func() error {
		conn, err := pgx.Connect(ctx, url)
		if err != nil {
			return err
		}
		return conn.Close(ctx)
	})
	if err != nil {
		return "", nil, errors.Join(err, container.Close())
	}
	return url, container.Close, nil
}
