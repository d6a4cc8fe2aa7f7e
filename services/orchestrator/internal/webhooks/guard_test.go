package webhooks

import (
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

// These tests only evaluate addresses; they connect to none.

func TestOnlyPublicAddressesPass(t *testing.T) {
	for address := range strings.FieldsSeq(`
		127.0.0.1 127.9.9.9 0.0.0.0 0.1.2.3 10.0.0.1 172.16.0.1 172.31.255.255 192.168.1.1 169.254.1.1 100.64.0.1 198.18.0.1
		192.0.0.8 224.0.0.1 240.0.0.1 255.255.255.255
		:: ::1 fc00::1 fd12::1 fe80::1%eth0 fec0::1 ff02::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::a00:1 2002:a00:1:: 2001::1`) {
		assert.Equal(t, errPrivate, Allowed{}.check(netip.MustParseAddr(address), true), address)
	}
	for address := range strings.FieldsSeq(`41.202.0.1 172.32.0.1 100.128.0.1 ::ffff:41.202.0.1 2c0f:f000::1`) {
		assert.NoError(t, Allowed{}.check(netip.MustParseAddr(address), true), address)
		assert.Equal(t, errCleartext, Allowed{}.check(netip.MustParseAddr(address), false), address)
	}
}

func TestAnAllowedNetworkOpensOnlyItself(t *testing.T) {
	allowed := Allowed{netip.MustParsePrefix("10.1.0.0/16")}
	assert.NoError(t, allowed.check(netip.MustParseAddr("::ffff:10.1.2.3"), false))
	assert.Equal(t, errPrivate, allowed.check(netip.MustParseAddr("10.2.0.1"), true))
}

func TestURLsAreCheckedOnRegistration(t *testing.T) {
	assert.NoError(t, Allowed{}.checkURL("https://shop.example/hooks?tenant=1"))
	for _, url := range []string{"", "shop.example", "ftp://shop.example", "http://shop.example", "https://me:secret@shop.example", "https://[::1]/", "https://10.0.0.1"} {
		assert.Error(t, Allowed{}.checkURL(url), url)
	}
}

func TestRetriesLastForDays(t *testing.T) {
	var total time.Duration
	for failures := range maxFailures - 1 {
		total += retryDelay(5*time.Second, failures)
	}
	assert.InDelta(t, 77, total.Hours(), 4)
}
