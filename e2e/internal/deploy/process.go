// Package deploy builds Ledgerway's programs and runs them as real processes, for tests.
package deploy

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// Build compiles the three programs into dir.
func Build(dir string) error {
	const root = "github.com/ledgerway/ledgerway/"
	build := exec.Command("go", "build", "-o", dir+string(filepath.Separator),
		root+"services/cmd/ledgerway", root+"simulator/cmd/lemonway-sim", root+"loadtest/cmd/ledgerway-load")
	build.Env = append(os.Environ(), "CGO_ENABLED=0") // as they are shipped
	output, err := build.CombinedOutput()
	if err != nil {
		return fmt.Errorf("build the programs: %w\n%s", err, output)
	}
	return nil
}

// Env is a set of environment variables.
type Env map[string]string

// Command prepares a program that sees these variables, and none of the tester's own settings.
func (e Env) Command(program string, args ...string) *exec.Cmd {
	command := exec.Command(program, args...)
	for _, name := range []string{"PATH", "HOME", "TMPDIR"} {
		command.Env = append(command.Env, name+"="+os.Getenv(name))
	}
	for name, value := range e {
		command.Env = append(command.Env, name+"="+value)
	}
	return command
}

// Process is a running program.
type Process struct {
	command *exec.Cmd
	logPath string
	exited  chan struct{}
}

// Start runs a command until it is stopped or the test ends. If the test fails, the end of its output is shown.
func Start(t testing.TB, command *exec.Cmd) *Process {
	t.Helper()
	log, err := os.CreateTemp(t.TempDir(), "output")
	require.NoError(t, err)
	defer log.Close()
	command.Stdout, command.Stderr = log, log
	require.NoError(t, command.Start())
	p := &Process{command: command, logPath: log.Name(), exited: make(chan struct{})}
	go func() {
		_ = command.Wait() // Stop reports the exit code
		close(p.exited)
	}()
	t.Cleanup(func() {
		p.Stop(syscall.SIGTERM)
		if output := p.Output(); t.Failed() {
			t.Logf("%s:\n%s", command.Args[1:], output[max(0, len(output)-4000):])
		}
	})
	return p
}

// Output returns all that the process has printed.
func (p *Process) Output() string {
	output, _ := os.ReadFile(p.logPath)
	return string(output)
}

// Await waits until the process prints a match, and returns its groups.
func (p *Process) Await(t testing.TB, pattern string) (groups []string) {
	t.Helper()
	expression := regexp.MustCompile(pattern)
	require.Eventually(t, func() bool {
		ended := p.ended()
		groups = expression.FindStringSubmatch(p.Output())
		return groups != nil || ended
	}, 2*time.Minute, 20*time.Millisecond, "it did not print %s", pattern)
	require.NotNil(t, groups, "it ended without printing %s", pattern)
	return groups
}

func (p *Process) ended() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

// Stop signals the process, waits for its end and returns its exit code.
func (p *Process) Stop(signal syscall.Signal) int {
	_ = p.command.Process.Signal(signal) // it may have ended already
	<-p.exited
	return p.command.ProcessState.ExitCode()
}

// Dev runs `ledgerway dev` on a directory, and returns the variables that a shell gets from its env file.
func Dev(t testing.TB, bin, dir string, env Env) (*Process, Env) {
	t.Helper()
	process := Start(t, env.Command(filepath.Join(bin, "ledgerway"), "dev", "--data", dir, "--free-ports"))
	process.Await(t, "is ready")
	output, err := Env{}.Command("sh", "-c", `. "$0" && env`, filepath.Join(dir, "env")).Output()
	require.NoError(t, err)
	exported := Env{}
	for line := range strings.Lines(string(output)) {
		name, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "=")
		exported[name] = value
	}
	return process, exported
}
