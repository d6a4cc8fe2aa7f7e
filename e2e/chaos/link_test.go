//go:build chaos && linux

package chaos

import (
	"bytes"
	"net"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// link is a TCP proxy with a lasting address. Like a Kubernetes Service, it spreads connections over
// whichever targets answer. Unlike one, it can be cut, slowed, or made to act on a chosen message.
type link struct {
	listener net.Listener
	turn     atomic.Int64
	delay    atomic.Int64
	trap     atomic.Pointer[trap]

	mu      sync.Mutex
	targets []string
	isCut   bool
	open    map[net.Conn]bool
}

// trap acts on each piece of traffic that holds its marker. If act returns false, the piece is lost with its connection.
type trap struct {
	marker   []byte
	inReply  bool
	act      func() (deliver bool)
	hasActed chan struct{}
	once     sync.Once
}

func newLink(t *testing.T, targets int) *link {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	l := &link{listener: listener, targets: make([]string, targets), open: map[net.Conn]bool{}}
	t.Cleanup(func() {
		listener.Close()
		l.cut()
	})
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go l.serve(client)
		}
	}()
	return l
}

func (l *link) address() string { return l.listener.Addr().String() }

func (l *link) url() string { return "http://" + l.address() }

// point sets one target. An empty address takes it out, since its port may go to another program.
func (l *link) point(target int, address string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.targets[target] = address
}

// cut closes every connection, and each new one until the link is mended.
func (l *link) cut() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.isCut = true
	for conn := range l.open {
		conn.Close()
	}
}

func (l *link) mend() {
	l.delay.Store(0)
	l.trap.Store(nil)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.isCut = false
}

func (l *link) admit(client net.Conn) (targets []string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.isCut {
		return nil
	}
	l.open[client] = true
	first := int(l.turn.Add(1))
	for i := range l.targets {
		if target := l.targets[(first+i)%len(l.targets)]; target != "" {
			targets = append(targets, target)
		}
	}
	return targets
}

func (l *link) serve(client net.Conn) {
	defer func() {
		client.Close()
		l.mu.Lock()
		defer l.mu.Unlock()
		delete(l.open, client)
	}()
	for _, target := range l.admit(client) {
		if server, err := net.Dial("tcp", target); err == nil {
			go l.relay(client, server, false)
			l.relay(server, client, true)
			return
		}
	}
}

func (l *link) relay(from, to net.Conn, isReply bool) {
	defer from.Close()
	defer to.Close()
	for buffer := make([]byte, 64<<10); ; {
		n, err := from.Read(buffer)
		if err != nil {
			return
		}
		if set := l.trap.Load(); set != nil && set.inReply == isReply && bytes.Contains(buffer[:n], set.marker) {
			deliver := set.act()
			set.once.Do(func() { close(set.hasActed) })
			if !deliver {
				return
			}
		}
		if isReply {
			time.Sleep(time.Duration(l.delay.Load()))
		}
		if _, err := to.Write(buffer[:n]); err != nil {
			return
		}
	}
}

// set lays a trap until the link is mended. The channel is closed once it has acted.
func (l *link) set(marker string, inReply bool, act func() (deliver bool)) <-chan struct{} {
	laid := &trap{marker: []byte(marker), inReply: inReply, act: act, hasActed: make(chan struct{})}
	l.trap.Store(laid)
	return laid.hasActed
}
