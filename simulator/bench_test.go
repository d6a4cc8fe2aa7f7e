package simulator_test

import (
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/ledgerway/ledgerway/simulator"
	"github.com/ledgerway/ledgerway/simulator/control"
	"github.com/ledgerway/ledgerway/simulator/simtest"
)

// BenchmarkP2POverHTTP shares its process, and so its cores, with the clients.
func BenchmarkP2POverHTTP(b *testing.B) {
	const wallets, clientsPerCore = 5000, 16
	for _, store := range []string{"memory", "data"} {
		b.Run(store, func(b *testing.B) {
			var cfg simulator.Config
			if store == "data" {
				cfg.DataDir = b.TempDir()
			}
			for i := range wallets {
				cfg.Seed.Wallets = append(cfg.Seed.Wallets, control.Wallet{ID: fmt.Sprint("w", i), Balance: 1e9})
			}
			p := connect(b, simtest.StartWith(b, cfg))
			url, headers := p.BaseURL()+"/v2/p2p", p.headers()
			var sent atomic.Int64
			b.SetParallelism(clientsPerCore)
			b.ResetTimer()
			b.RunParallel(func(pb *testing.PB) {
				for pb.Next() {
					n := sent.Add(1)
					p.send(http.MethodPost, url, fmt.Sprintf(
						`{"debitAccountId":"w%d","creditAccountId":"w%d","amount":100,"comment":"Purchase","reference":"%036d"}`,
						n%wallets, (n+7)%wallets, n), headers...)
				}
			})
			b.StopTimer()
			b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "p2p/s")
			if books, err := p.Books(b.Context()); err != nil || books.P2Ps != b.N {
				b.Fatalf("%d of %d P2Ps moved money (error: %v)", books.P2Ps, b.N, err)
			}
		})
	}
}
