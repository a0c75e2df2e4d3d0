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

// probe makes a harmless request with no token, whose refusal says where to log in.
func probe(ctx context.Context, upstream config.Upstream) (*http.Response, error) {
	method := http.MethodPost
	body := `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`
	if upstream.SSE {
		method = http.MethodGet
		body = ""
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

// resourceOf finds the upstream's metadata, and the name that it has there. The SDK takes only an exact
// match, but servers often leave out the query or some of the path, or differ by a last slash. With no
// metadata, the address that it returns is empty.
func resourceOf(ctx context.Context, client *http.Client, address url.URL, challenged string) (_ *url.URL, metadataURL string, _ error) {
	bare := &url.URL{Scheme: address.Scheme, Host: address.Host, Path: address.Path, RawPath: address.RawPath}
	origin := address.Scheme + "://" + address.Host
	path := strings.TrimSuffix(bare.EscapedPath(), "/")
	names := []string{bare.String(), address.String()}
	places := []string{challenged}
	if challenged == "" {
		const wellKnown = "/.well-known/oauth-protected-resource"
		places = slices.Compact([]string{origin + wellKnown + path, origin + wellKnown})
	}
	for names = append(names, origin+path, origin+path+"/"); path != ""; names = append(names, origin+path, origin+path+"/") {
		path = path[:strings.LastIndex(path, "/")]
	}
	var failure error
	for _, place := range places {
		for i, name := range names {
			if slices.Contains(names[:i], name) {
				continue
			}
			_, err := oauthex.GetProtectedResourceMetadata(ctx, place, name, client)
			if err == nil {
				resource, err := url.Parse(name)
				return resource, place, err
			}
			failure = cmp.Or(failure, err) // The first does not quote the query.
			if _, unreachable := errors.AsType[*url.Error](err); unreachable {
				break
			}
		}
	}
	if challenged == "" {
		return bare, "", nil
	}
	return nil, "", fmt.Errorf("its OAuth metadata cannot be used: %w", failure)
}

// isProtected reports whether what is sent to the address stays off the network or is encrypted.
func isProtected(address *url.URL) bool {
	host := address.Hostname()
	return address.Scheme == "https" || address.Scheme == "http" && (strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback())
}
