package pgserver

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
)

// nobody is who the server runs as for root, whom PostgreSQL refuses.
const nobody = 65534

// home is the server's directory, as the server's own user reaches it.
type home struct {
	dir  *os.File
	root bool
}

func openHome(path string) (*home, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(path, 0o700); err != nil {
		return nil, err
	}
	h := &home{root: os.Geteuid() == 0}
	if h.root {
		if err := os.Chown(path, nobody, nobody); err != nil {
			return nil, err
		}
	}
	h.dir, err = os.Open(path)
	return h, err
}

// path names a file in the directory. Root's directories are often closed to
// other users, so the server goes in by an inherited descriptor instead.
func (h *home) path(name string) string {
	if h.root {
		return "/proc/self/fd/3/" + name
	}
	return filepath.Join(h.dir.Name(), name)
}

func (h *home) command(program string, args ...string) *exec.Cmd {
	command := exec.Command(program, args...)
	command.Dir = "/"
	command.Env = []string{"LC_ALL=C", "PATH=" + os.Getenv("PATH")}
	// In a group of its own, it outlives a Ctrl-C long enough for the services to drain.
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	stopWithParent(command.SysProcAttr)
	if h.root {
		command.ExtraFiles = []*os.File{h.dir}
		command.SysProcAttr.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
	}
	return command
}
