package writer

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ledgerway/ledgerway/services/ledger/internal/books"
	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
)

func weighing(ctx context.Context, weight int) *job {
	return &job{ctx: ctx, Write: books.Write{Command: books.Expire{Intents: make([]ledgerapi.IntentID, weight)}}}
}

func TestPaymentDoesNotWaitBehindBulkWork(t *testing.T) {
	q := newQueue(10)
	first, second := weighing(t.Context(), ledgerapi.MaxBatchItems), weighing(t.Context(), ledgerapi.MaxBatchItems)
	payment := weighing(t.Context(), 1)
	for _, j := range []*job{first, second, payment} {
		require.True(t, q.add(j))
	}
	assert.Equal(t, []*job{payment, first}, q.take())
	assert.Len(t, q.ready, 1)
	assert.Len(t, q.take(), 1)
	assert.Empty(t, q.ready)
}

func TestFullBulkLaneLeavesRoomForPayments(t *testing.T) {
	q := newQueue(10)
	require.True(t, q.add(weighing(t.Context(), maxBulkWeight)))
	assert.False(t, q.add(weighing(t.Context(), paymentWeight+1)))
	assert.True(t, q.add(weighing(t.Context(), 1)))
}

func TestAbandonedJobIsDropped(t *testing.T) {
	q := newQueue(10)
	ctx, abandon := context.WithCancel(t.Context())
	require.True(t, q.add(weighing(ctx, 1)))
	abandon()
	assert.Empty(t, q.take())
}
