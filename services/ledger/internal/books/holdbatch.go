package books

import (
	"cmp"
	"net/http"

	"github.com/ledgerway/ledgerway/services/ledger/ledgerapi"
	"github.com/ledgerway/ledgerway/services/platform/problem"
)

// HoldBatch places, captures and releases holds, each on its own.
type HoldBatch struct {
	request ledgerapi.HoldBatchRequest
	place   []PlaceHold
}

// NewHoldBatch returns the command for a request.
func NewHoldBatch(request ledgerapi.HoldBatchRequest) HoldBatch {
	c := HoldBatch{request: request}
	for _, placement := range request.Place {
		c.place = append(c.place, NewPlaceHold(placement.HoldRequest))
	}
	return c
}

// Check implements Command.
func (c HoldBatch) Check() *problem.Problem {
	if c.Weight() > ledgerapi.MaxBatchItems {
		return problem.Invalid("place", "place, capture and release may have %d items in all", ledgerapi.MaxBatchItems)
	}
	for i, place := range c.place {
		if refusal := place.Check(); refusal != nil {
			return within("place", i, refusal)
		}
	}
	return nil
}

// Weight implements Command.
func (c HoldBatch) Weight() int {
	return len(c.place) + len(c.request.Capture) + len(c.request.Release)
}

// Want implements Command.
func (c HoldBatch) Want(b *Books) {
	for _, place := range c.place {
		place.Want(b)
	}
	for _, hold := range c.request.Capture {
		b.wantHold(hold)
	}
	for _, release := range c.request.Release {
		b.wantHold(release.ID)
	}
}

// Apply implements Command.
func (c HoldBatch) Apply(b *Books, by Requester) (int, any, *problem.Problem) {
	var reply ledgerapi.HoldBatchReply
	for i, place := range c.place {
		as := by
		as.Actor = cmp.Or(c.request.Place[i].Actor, by.Actor)
		reply.Place = append(reply.Place, holdResult(place.place(b, as)))
	}
	for _, hold := range c.request.Capture {
		reply.Capture = append(reply.Capture, holdResult(CaptureHold{ID: hold}.capture(b, by)))
	}
	for _, release := range c.request.Release {
		reply.Release = append(reply.Release, holdResult(ReleaseHold{HoldRelease: release}.release(b, by)))
	}
	return http.StatusOK, reply, nil
}

func holdResult(hold *ledgerapi.Hold, refusal *problem.Problem) ledgerapi.HoldResult {
	return ledgerapi.HoldResult{Hold: hold, Refusal: refusal}
}
