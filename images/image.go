package main

import (
	"archive/tar"
	"bytes"
	"encoding/pem"
	"fmt"
	"io"
	"os"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"
	"golang.org/x/crypto/x509roots/fallback/bundle"
)

const (
	user      = 65532
	zonesPath = "usr/share/zoneinfo.zip"
)

// file is a directory if its path ends in a slash.
type file struct {
	path    string
	mode    int64
	owner   int
	content []byte
}

// baseLayer holds Mozilla's root certificates, the time zones, and the places where a program may write.
func baseLayer(zonesFile string) (v1.Layer, error) {
	zones, err := os.ReadFile(zonesFile)
	if err != nil {
		return nil, err
	}
	var roots []byte
	for root := range bundle.Roots() {
		// A PEM file cannot say that a root is trusted only in part.
		if root.Constraint == nil {
			roots = append(roots, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: root.Certificate})...)
		}
	}
	return layer(
		file{path: "data/", mode: 0o755, owner: user},
		file{path: "etc/ssl/certs/ca-certificates.crt", mode: 0o644, content: roots},
		file{path: "tmp/", mode: 0o1777},
		file{path: zonesPath, mode: 0o644, content: zones})
}

// layer records no time, so the same files always give the same digest.
func layer(files ...file) (v1.Layer, error) {
	var archive bytes.Buffer
	writer := tar.NewWriter(&archive)
	for _, f := range files {
		header := &tar.Header{Name: f.path, Mode: f.mode, Uid: f.owner, Gid: f.owner, Size: int64(len(f.content))}
		if strings.HasSuffix(f.path, "/") {
			header.Typeflag = tar.TypeDir
		}
		if err := writer.WriteHeader(header); err != nil {
			return nil, err
		}
		if _, err := writer.Write(f.content); err != nil {
			return nil, err
		}
	}
	if err := writer.Close(); err != nil {
		return nil, err
	}
	return tarball.LayerFromOpener(func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(archive.Bytes())), nil },
		tarball.WithCompressedCaching, tarball.WithMediaType(types.OCILayer))
}

func pack(base v1.Layer, program string, binary []byte, platform v1.Platform, version string) (v1.Image, error) {
	programLayer, err := layer(file{path: "usr/local/bin/" + program, mode: 0o755, content: binary})
	if err != nil {
		return nil, err
	}
	image := mutate.ConfigMediaType(mutate.MediaType(empty.Image, types.OCIManifestSchema1), types.OCIConfigJSON)
	image, err = mutate.ConfigFile(image, &v1.ConfigFile{
		OS: platform.OS, Architecture: platform.Architecture, RootFS: v1.RootFS{Type: "layers"},
		Config: v1.Config{
			User:       fmt.Sprintf("%d:%[1]d", user),
			Entrypoint: []string{"/usr/local/bin/" + program},
			Env:        []string{"PATH=/usr/local/bin", "ZONEINFO=/" + zonesPath},
			Labels: map[string]string{
				"org.opencontainers.image.title":   program,
				"org.opencontainers.image.version": version,
				"org.opencontainers.image.source":  "https://github.com/ledgerway/ledgerway",
			},
		},
	})
	if err != nil {
		return nil, err
	}
	return mutate.AppendLayers(image, base, programLayer)
}
