package oauth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"github.com/approvald/approvald/internal/gate/config"
)

// knock makes a harmless request with no token, whose refusal says where to log in.
func knock(ctx context.Context, upstream config.Upstream) (*http.Response, error) {
	method, body := http.MethodPost, `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`
	if upstream.SSE {
		method, body = http.MethodGet, ""
	}
	request, err := http.NewRequestWithContext(ctx, method, upstream.URL, strings.NewReader(body))
	if err != nil {
		return nil, errors.New("its url is not valid")
	}
	request.Close = true
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json, text/event-stream")
	for name, value := range upstream.Headers {
		request.Header.Set(name, value)
	}
	response, err := directClient().Do(request)
	if err != nil {
		return nil, fmt.Errorf("it cannot be reached: %w", errors.Unwrap(err)) // Without the URL, which may hold a secret.
	}
	return response, nil
}

// resourceOf finds the name that the upstream has in its metadata. The SDK takes only an exact match,
// but servers often leave out the query or the path, or differ by a last slash.
func resourceOf(ctx context.Context, client *http.Client, address url.URL, metadataURL string) (*url.URL, error) {
	bare := &url.URL{Scheme: address.Scheme, Host: address.Host, Path: address.Path, RawPath: address.RawPath}
	if metadataURL == "" {
		return bare, nil
	}
	trimmed, origin := strings.TrimSuffix(bare.String(), "/"), address.Scheme+"://"+address.Host
	names := []string{bare.String(), address.String(), trimmed, trimmed + "/", origin, origin + "/"}
	var failure error
	for i, name := range names {
		if slices.Contains(names[:i], name) {
			continue
		}
		_, err := oauthex.GetProtectedResourceMetadata(ctx, metadataURL, name, client)
		if err == nil {
			return url.Parse(name)
		}
		failure = cmp.Or(failure, err) // The first does not quote the query.
		if _, unreachable := errors.AsType[*url.Error](err); unreachable {
			break
		}
	}
	return nil, fmt.Errorf("its OAuth metadata cannot be used: %w", failure)
}

// isProtected reports whether what is sent to the address stays off the network or is encrypted.
func isProtected(address *url.URL) bool {
	host := address.Hostname()
	return address.Scheme == "https" || address.Scheme == "http" && (strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback())
}
