// Command images packs static programs as container images, with no engine and no base image.
package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/alecthomas/kong"
	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
)

type flags struct {
	Programs      []string `arg:"" help:"Programs to pack, each found at DIST/linux-ARCHITECTURE/PROGRAM."`
	Dist          string   `required:"" help:"Where the programs are. PROGRAM.tar, the first architecture's image, is written there."`
	Architectures []string `required:"" help:"Such as amd64,arm64."`
	Version       string   `required:"" help:"The images' tag."`
	Zones         string   `required:"" type:"existingfile" help:"Go's zoneinfo.zip."`
	Registry      string   `help:"A registry and path to push to, with the credentials of 'docker login'. Without it the images are named localhost/PROGRAM."`
}

func main() {
	var f flags
	kong.Parse(&f).FatalIfErrorf(f.run())
}

func (f flags) run() error {
	base, err := baseLayer(f.Zones)
	if err != nil {
		return err
	}
	for _, program := range f.Programs {
		if err := f.publish(base, program); err != nil {
			return fmt.Errorf("%s: %w", program, err)
		}
	}
	return nil
}

func (f flags) publish(base v1.Layer, program string) error {
	reference := cmp.Or(f.Registry, "localhost") + "/" + program + ":" + f.Version
	tag, err := name.NewTag(reference)
	if err != nil {
		return err
	}
	var index v1.ImageIndex = empty.Index
	for i, architecture := range f.Architectures {
		binary, err := os.ReadFile(filepath.Join(f.Dist, "linux-"+architecture, program))
		if err != nil {
			return err
		}
		platform := v1.Platform{OS: "linux", Architecture: architecture}
		image, err := pack(base, program, binary, platform, f.Version)
		if err != nil {
			return err
		}
		if i == 0 {
			archive := filepath.Join(f.Dist, program+".tar")
			if err := tarball.WriteToFile(archive, tag, image); err != nil {
				return err
			}
			fmt.Println("Wrote", reference, "to", archive)
		}
		index = mutate.AppendManifests(index, mutate.IndexAddendum{Add: image, Descriptor: v1.Descriptor{Platform: &platform}})
	}
	if f.Registry == "" {
		return nil
	}
	if err := remote.WriteIndex(tag, index, remote.WithAuthFromKeychain(authn.DefaultKeychain)); err != nil {
		return err
	}
	fmt.Println("Pushed", reference)
	return nil
}
