package sim

import (
	"context"
	"crypto/subtle"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/sledsched/sledsched/internal/agent"
)

const (
	transfersPath   = "/v1/sim/transfers/"
	transferTimeout = 30 * time.Second
)

// transferURI holds all that a source needs: the address, a key that stands in
// for the target's secret, and the certificate to expect.
func (d *Driver) transferURI(id uuid.UUID, key string) string {
	return strings.TrimRight(d.self.URL, "/") + transfersPath + id.String() + "/" + key + "#" + d.fingerprint
}

// startTransfer needs d.mu held.
func (d *Driver) startTransfer(id uuid.UUID, g *guest, uri string) {
	ctx, cancel := context.WithCancel(d.lifetime)
	g.state, g.detail, g.cancelSend = agent.StateSending, "", cancel
	d.transfers.Go(func() {
		err := d.transfer(ctx, uri)
		d.mu.Lock()
		switch {
		case ctx.Err() != nil: // resumed, killed or shut down meanwhile
		case err != nil:
			g.become(agent.StateRunning, "the transfer failed: "+err.Error())
		default:
			g.become(agent.StateSent, "")
		}
		d.mu.Unlock()
		_ = d.changed(id) // otherwise the next Status records it
	})
}

func (d *Driver) transfer(ctx context.Context, uri string) error {
	mode, cleared := d.faults.take(OpTransfer)
	switch mode {
	case Fail:
		return errInjected
	case Hang:
		select {
		case <-cleared:
		case <-ctx.Done():
			return ctx.Err()
		}
	case LoseReply:
		return errors.Join(errInjected, deliver(ctx, uri))
	}
	return deliver(ctx, uri)
}

func deliver(ctx context.Context, uri string) error {
	target, fingerprint, _ := strings.Cut(uri, "#")
	if agent.CheckURL(target) != nil || !strings.Contains(target, transfersPath) {
		return errors.New("the target is not a simulated sled")
	}
	ctx, cancel := context.WithTimeout(ctx, transferTimeout)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, target, nil)
	if err != nil {
		return err
	}
	req.Close = true
	resp, err := agent.NewHTTPClient(fingerprint).Do(req)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err // without the URL, which holds the key
	} else if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusNoContent {
		return fmt.Errorf("the target answered with HTTP status %d", resp.StatusCode)
	}
	return nil
}

// arrive takes in a guest, and succeeds once that is durable.
func (d *Driver) arrive(r *http.Request) error {
	id, err := agent.PathID(r)
	if err != nil {
		return err
	}
	var expected bool
	err = d.withGuest(id, func(g *guest) {
		expected = subtle.ConstantTimeCompare([]byte(g.receiveURI), []byte(d.transferURI(id, r.PathValue("key")))) == 1
		if expected && g.state == agent.StateReceiving {
			g.become(agent.StateReceived, "")
		}
	})
	if err != nil || !expected {
		return agent.Refuse(agent.CodeUnknownVMM, "no VMM waits for this transfer")
	}
	return d.changed(id)
}
