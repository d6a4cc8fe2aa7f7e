package webhooks

import (
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"syscall"
	"time"

	"github.com/ledgerway/ledgerway/services/platform/problem"
)

var (
	errPrivate   = errors.New("the address is private, and not among the allowed networks")
	errCleartext = errors.New("http is only for the allowed networks; use https")

	globalIPv6 = netip.MustParsePrefix("2000::/3")
	// special is what the standard library takes for public and is not, with the ranges that wrap an IPv4 address.
	special = []netip.Prefix{
		netip.MustParsePrefix("0.0.0.0/8"), netip.MustParsePrefix("100.64.0.0/10"), netip.MustParsePrefix("168.63.129.16/32"),
		netip.MustParsePrefix("192.0.0.0/24"), netip.MustParsePrefix("192.0.2.0/24"), netip.MustParsePrefix("192.88.99.0/24"),
		netip.MustParsePrefix("198.18.0.0/15"), netip.MustParsePrefix("198.51.100.0/24"), netip.MustParsePrefix("203.0.113.0/24"),
		netip.MustParsePrefix("240.0.0.0/4"),
		netip.MustParsePrefix("2001::/23"), netip.MustParsePrefix("2001:db8::/32"), netip.MustParsePrefix("2002::/16"), netip.MustParsePrefix("3fff::/20"),
	}
)

// Allowed is the private networks to which webhooks may go.
type Allowed []netip.Prefix

// check admits the allowed networks, and over TLS the public internet.
func (a Allowed) check(address netip.Addr, encrypted bool) error {
	address = address.WithZone("").Unmap()
	switch {
	case within(a, address):
		return nil
	case !address.IsGlobalUnicast(), address.IsPrivate(), within(special, address), address.Is6() && !globalIPv6.Contains(address):
		return errPrivate
	case !encrypted:
		return errCleartext
	}
	return nil
}

func within(networks []netip.Prefix, address netip.Addr) bool {
	return slices.ContainsFunc(networks, func(network netip.Prefix) bool { return network.Contains(address) })
}

// checkURL gives an early answer. A name's addresses are known only when connecting.
func (a Allowed) checkURL(text string) error {
	target, err := url.Parse(text)
	if err != nil || target.Hostname() == "" || target.Scheme != "https" && target.Scheme != "http" || target.User != nil {
		return problem.Invalid("url", "must be an https URL, without a user name or password")
	}
	if address, isName := netip.ParseAddr(target.Hostname()); isName == nil {
		err = a.check(address, target.Scheme == "https")
	} else if target.Scheme == "http" && len(a) == 0 {
		err = errCleartext
	}
	if err != nil {
		return problem.Invalid("url", "%v", err)
	}
	return nil
}

// transport checks each address just before connecting to it, so that DNS cannot change the answer.
// It uses no proxy, and a bare transport follows no redirect.
func (a Allowed) transport(encrypted bool) *http.Transport {
	dialer := &net.Dialer{Timeout: attemptTimeout, Control: func(_, address string, _ syscall.RawConn) error {
		peer, err := netip.ParseAddrPort(address)
		if err != nil {
			return err
		}
		return a.check(peer.Addr(), encrypted)
	}}
	return &http.Transport{
		DialContext: dialer.DialContext, TLSHandshakeTimeout: attemptTimeout, MaxIdleConnsPerHost: callsPerEndpoint, IdleConnTimeout: 30 * time.Second,
		DisableCompression: true, MaxResponseHeaderBytes: 64 << 10,
	}
}
