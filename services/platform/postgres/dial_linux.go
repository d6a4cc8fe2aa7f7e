package postgres

import (
	"errors"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// limitRetransmission gives up on a server that stops acknowledging. Keep-alive
// probes do not cover that case, and Linux would otherwise try for 15 minutes.
func limitRetransmission(network, _ string, conn syscall.RawConn) error {
	const patienceMillis = 8000
	if !strings.HasPrefix(network, "tcp") {
		return nil
	}
	var optionErr error
	err := conn.Control(func(fd uintptr) {
		optionErr = unix.SetsockoptInt(int(fd), unix.IPPROTO_TCP, unix.TCP_USER_TIMEOUT, patienceMillis)
	})
	return errors.Join(err, optionErr)
}
