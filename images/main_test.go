package main

import (
	"archive/tar"
	"crypto/x509"
	"errors"
	"io"
	"log"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestImagesAreWrittenAndPushedForEachArchitecture(t *testing.T) {
	t.Setenv("DOCKER_CONFIG", t.TempDir())
	server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	defer server.Close()
	dist := t.TempDir()
	for path, content := range map[string]string{"linux-amd64/tool": "amd64", "linux-arm64/tool": "arm64", "zones": "zones"} {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dist, path)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(dist, path), []byte(content), 0o600))
	}
	f := flags{Programs: []string{"tool"}, Dist: dist, Architectures: []string{"amd64", "arm64"}, Version: "v1.2.3", Zones: filepath.Join(dist, "zones")}
	require.NoError(t, f.run())
	local, err := name.NewTag("localhost/tool:v1.2.3")
	require.NoError(t, err)
	written, err := tarball.ImageFromPath(filepath.Join(dist, "tool.tar"), &local)
	require.NoError(t, err)
	assertContents(t, written, "amd64")

	f.Registry = server.Listener.Addr().String() + "/team"
	require.NoError(t, f.run())
	tag, err := name.NewTag(f.Registry + "/tool:v1.2.3")
	require.NoError(t, err)
	for _, architecture := range f.Architectures {
		pushed, err := remote.Image(tag, remote.WithPlatform(v1.Platform{OS: "linux", Architecture: architecture}))
		require.NoError(t, err)
		assertContents(t, pushed, architecture)
	}
}

func assertContents(t *testing.T, image v1.Image, architecture string) {
	config, err := image.ConfigFile()
	require.NoError(t, err)
	assert.Equal(t, "65532:65532", config.Config.User)
	assert.Equal(t, "v1.2.3", config.Config.Labels["org.opencontainers.image.version"])

	files := map[string][]byte{}
	for archive := tar.NewReader(mutate.Extract(image)); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		require.NoError(t, err)
		files["/"+header.Name], err = io.ReadAll(archive)
		require.NoError(t, err)
	}
	assert.Equal(t, architecture, string(files[config.Config.Entrypoint[0]]))
	assert.Equal(t, "zones", string(files["/"+zonesPath]))
	assert.True(t, x509.NewCertPool().AppendCertsFromPEM(files["/etc/ssl/certs/ca-certificates.crt"]))
}
