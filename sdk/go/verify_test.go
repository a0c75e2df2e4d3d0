package approvald_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/approvald/approvald/internal/approval/receipt"
	"github.com/approvald/approvald/internal/platform/secrets"
	"github.com/approvald/approvald/internal/platform/signing"
	approvald "github.com/approvald/approvald/sdk/go"
	"github.com/approvald/approvald/test/kit/servertest"
)

func anyUse(context.Context, string, int) (bool, error) { return true, nil }

func TestTheCallerMustSayHowAReceiptIsSpent(t *testing.T) {
	t.Parallel()
	s, ctx := startService(t), t.Context()
	claimed, keys := must(s.agent.Claim(ctx, s.decided(t, refund("i1"), approvald.Approve))), must(approvald.NewKeySet(s.URL))
	call := approvald.ToolCall{Workspace: must(s.agent.Me(ctx)).Workspace, Args: json.RawMessage(exactArgs)}
	verify := func(name string) error {
		call.Name = name
		_, err := approvald.VerifyReceipt(ctx, keys, claimed.Receipt(0), call)
		return err
	}
	wantErrorSaying(t, verify("refund"), "IsFirstUse")
	call.IsFirstUse = func(context.Context, string, int) (bool, error) { return true, errors.New("disk full") }
	wantErrorSaying(t, verify("refund"), "disk full")

	uses := 0
	call.IsFirstUse = func(_ context.Context, id string, action int) (bool, error) {
		uses++
		return id == claimed.ID && action == 0 && uses == 1, nil
	}
	if other, first, second := verify("drop"), verify("refund"), verify("refund"); !errors.Is(other, approvald.ErrReceiptMismatch) ||
		first != nil || !errors.Is(second, approvald.ErrReceiptUsed) {
		t.Errorf("got %v, %v and %v", other, first, second)
	}
}

func TestReceiptsVerifyOfflineThroughRotations(t *testing.T) {
	t.Parallel()
	s, ctx := serviceOn(t, servertest.Start(t)), t.Context()
	call := approvald.ToolCall{Workspace: must(s.agent.Me(ctx)).Workspace, Name: "refund", Args: json.RawMessage(exactArgs), IsFirstUse: anyUse}
	issue := func() string {
		return must(s.agent.Claim(ctx, s.decided(t, refund("i1"), approvald.Approve))).Receipt(0)
	}
	published := func() []byte { return s.WithKey("").Get("/.well-known/jwks.json").Body }
	first, live, saved := issue(), must(approvald.NewKeySet(s.URL)), must(approvald.ParseKeySet(published()))
	if claims := must(approvald.VerifyReceipt(ctx, live, first, call)); claims.Agent != "billing" || claims.DecidedBy[0] != "dana" {
		t.Errorf("got %+v", claims)
	}

	for rotation := 1; rotation <= 2; rotation++ {
		before := published()
		if err := s.Store.SigningKeys.Rotate(ctx, must(secrets.FromKey(servertest.SecretsKey))); err != nil {
			t.Fatal(err)
		}
		servertest.Eventually(t, "the rotation", func() bool { return !bytes.Equal(published(), before) })
		later := issue()
		must(approvald.VerifyReceipt(ctx, live, later, call))
		if _, err := approvald.VerifyReceipt(ctx, saved, later, call); errors.Is(err, approvald.ErrInvalidReceipt) != (rotation == 2) {
			t.Errorf("a saved copy, after rotation %d: got %v", rotation, err)
		}
	}
	must(approvald.VerifyReceipt(ctx, live, first, call))
}

// publisher serves keys without a socket, so that a test can move the clock.
type publisher struct {
	key     *signing.Key
	fetches int
}

func (p *publisher) RoundTrip(*http.Request) (*http.Response, error) {
	if p.fetches++; p.key == nil {
		return nil, errors.New("down")
	}
	recorder := httptest.NewRecorder()
	_, _ = fmt.Fprintf(recorder, `{"keys":[%s]}`, must(json.Marshal(p.key.Public)))
	return recorder.Result(), nil
}

func TestWhatAReceiptDoesNotCoverIsRefused(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		key, other := signing.KeyFromSeed(make([]byte, 32)), signing.KeyFromSeed(bytes.Repeat([]byte{1}, 32))
		source := &publisher{key: &key}
		keys := must(approvald.NewKeySet(approvald.DefaultURL, approvald.WithHTTPClient(&http.Client{Transport: source})))
		claims := receipt.Claims{
			Issuer: "approvald", Workspace: "w", Name: "pay", ArgsDigest: receipt.ArgsDigest([]byte(`{"n":1}`)), ExpiresAt: time.Now().Add(time.Hour).Unix(),
		}
		good, forged := must(key.Sign(receipt.Type, claims)), must(other.Sign(receipt.Type, claims))
		check := func(want error, token, workspace, name, args string) {
			t.Helper()
			call := approvald.ToolCall{Workspace: workspace, Name: name, Args: json.RawMessage(args), IsFirstUse: anyUse}
			if _, err := approvald.VerifyReceipt(t.Context(), keys, token, call); !errors.Is(err, want) {
				t.Errorf("%+v: got %v, want %v", call, err, want)
			}
		}
		check(nil, good, "w", "pay", `{ "n": 1.0 }`)
		check(approvald.ErrReceiptMismatch, good, "w", "pay", `{"n":2}`)
		check(approvald.ErrReceiptMismatch, good, "w", "pay", `{"n":2,"n":1}`)
		check(approvald.ErrReceiptMismatch, good, "w", "drop", `{"n":1}`)
		check(approvald.ErrInvalidReceipt, good, "", "pay", `{"n":1}`)
		resigned := good[:strings.LastIndex(good, ".")] + forged[strings.LastIndex(forged, "."):]
		for _, token := range []string{"", forged, forged, resigned, must(key.Sign("checkpoint", claims))} {
			check(approvald.ErrInvalidReceipt, token, "w", "pay", `{"n":1}`)
		}
		if source.fetches != 2 {
			t.Errorf("got %d fetches, want one to begin with and one for the unknown key", source.fetches)
		}

		source.key = nil
		check(nil, good, "w", "pay", `{"n":1}`)
		time.Sleep(5 * time.Minute)
		_, err := approvald.VerifyReceipt(t.Context(), keys, good, approvald.ToolCall{IsFirstUse: anyUse})
		wantErrorSaying(t, err, "cannot be fetched")
		source.key = &other
		check(approvald.ErrInvalidReceipt, good, "w", "pay", `{"n":1}`)
		time.Sleep(time.Hour)
		check(approvald.ErrReceiptExpired, forged, "w", "pay", `{"n":1}`)
	})
}

func TestVerifyWebhook(t *testing.T) {
	t.Parallel()
	s := startService(t)
	type delivery struct {
		header http.Header
		body   []byte
	}
	arrived := make(chan delivery, 8)
	url := standIn(t, func(_ http.ResponseWriter, r *http.Request) { arrived <- delivery{r.Header, must(io.ReadAll(r.Body))} })
	admin := s.As("admin", "ada")
	endpoint := admin.Post("/v1/webhooks", fmt.Sprintf(`{"url":%q,"events":["approval.decided"]}`, url)).Want(http.StatusCreated)
	secret := admin.Post("/v1/webhooks/"+endpoint.Text("id")+"/rotate", "").Want(http.StatusOK).Text("secret")
	id := s.decided(t, refund("i1"), approvald.Approve)
	servertest.Eventually(t, "the delivery", func() bool { return len(arrived) > 0 })
	got := <-arrived

	for _, secret := range []string{endpoint.Text("secret"), secret + "\n"} {
		event := must(approvald.VerifyWebhook(secret, got.header, got.body))
		if event.ID == "" || event.Approval.ID != id || event.Approval.MayRun(0) || string(event.Approval.ActionRequests[0].Args) != exactArgs {
			t.Errorf("got %+v", event)
		}
	}
	for _, bad := range []delivery{{got.header, append(got.body, ' ')}, {http.Header{}, got.body}} {
		if _, err := approvald.VerifyWebhook(secret, bad.header, bad.body); !errors.Is(err, approvald.ErrInvalidWebhook) {
			t.Errorf("got %v", err)
		}
	}
	_, err := approvald.VerifyWebhook("", got.header, got.body)
	wantErrorSaying(t, err, "whsec_")
}
