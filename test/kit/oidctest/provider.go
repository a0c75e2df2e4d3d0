// Package oidctest is an OpenID Connect provider for tests. It signs in whoever comes, with no
// page, and is strict about what the client sends.
package oidctest

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-jose/go-jose/v4"
	"golang.org/x/oauth2"
)

// The one client that the provider knows.
const (
	ClientID     = "approvald"
	ClientSecret = "test-secret"
)

// Claims is what is said of a person.
type Claims map[string]any

// Person is who signs in, and how the provider misbehaves for them.
type Person struct {
	// Claims go in the ID token. They can replace its own, such as aud and nonce.
	Claims Claims
	// UserInfo adds to the subject at the user info endpoint.
	UserInfo Claims
	// Forged signs the ID token with a key that is not published.
	Forged bool
	// ReusableCode lets the code be traded any number of times.
	ReusableCode bool
}

// Provider is an http.Handler.
type Provider struct {
	http.Handler
	issuer string
	key    *ecdsa.PrivateKey

	mu     sync.Mutex
	person Person
	// grants are by code. The access token is the code too.
	grants map[string]*grant
}

type grant struct {
	Person
	request url.Values
	traded  bool
}

// New makes a provider that will be served at issuer.
func New(issuer string) *Provider {
	mux := http.NewServeMux()
	p := &Provider{Handler: mux, issuer: issuer, key: newKey(), grants: map[string]*grant{}}
	mux.HandleFunc("GET /.well-known/openid-configuration", func(w http.ResponseWriter, _ *http.Request) {
		reply(w, http.StatusOK, Claims{
			"issuer": issuer, "authorization_endpoint": issuer + "/authorize", "token_endpoint": issuer + "/token",
			"userinfo_endpoint": issuer + "/userinfo", "jwks_uri": issuer + "/keys", "id_token_signing_alg_values_supported": []string{"ES256"},
		})
	})
	mux.HandleFunc("GET /keys", func(w http.ResponseWriter, _ *http.Request) {
		reply(w, http.StatusOK, jose.JSONWebKeySet{Keys: []jose.JSONWebKey{{Key: p.key.Public(), Algorithm: "ES256", Use: "sig"}}})
	})
	mux.HandleFunc("GET /authorize", p.authorize)
	mux.HandleFunc("POST /token", p.token)
	mux.HandleFunc("GET /userinfo", p.userInfo)
	return p
}

// Become sets who signs in from now on.
func (p *Provider) Become(person Person) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.person = person
}

func (p *Provider) authorize(w http.ResponseWriter, r *http.Request) {
	request := r.URL.Query()
	if request.Get("client_id") != ClientID || request.Get("response_type") != "code" || request.Get("code_challenge_method") != "S256" ||
		request.Get("state") == "" || request.Get("nonce") == "" || !slices.Contains(strings.Fields(request.Get("scope")), "openid") {
		reply(w, http.StatusBadRequest, Claims{"error": "invalid_request"})
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	code := rand.Text()
	p.grants[code] = &grant{Person: p.person, request: request}
	http.Redirect(w, r, request.Get("redirect_uri")+"?"+url.Values{"code": {code}, "state": {request.Get("state")}}.Encode(), http.StatusFound)
}

func (p *Provider) token(w http.ResponseWriter, r *http.Request) {
	if id, secret, _ := r.BasicAuth(); id != ClientID || secret != ClientSecret {
		reply(w, http.StatusUnauthorized, Claims{"error": "invalid_client"})
		return
	}
	code := r.PostFormValue("code")
	p.mu.Lock()
	defer p.mu.Unlock()
	g := p.grants[code]
	if g == nil || g.traded && !g.ReusableCode || r.PostFormValue("redirect_uri") != g.request.Get("redirect_uri") ||
		oauth2.S256ChallengeFromVerifier(r.PostFormValue("code_verifier")) != g.request.Get("code_challenge") {
		reply(w, http.StatusBadRequest, Claims{"error": "invalid_grant"})
		return
	}
	g.traded = true
	now := time.Now()
	claims := Claims{"iss": p.issuer, "aud": ClientID, "nonce": g.request.Get("nonce"), "iat": now.Unix(), "exp": now.Add(time.Hour).Unix()}
	maps.Copy(claims, g.Claims)
	key := p.key
	if g.Forged {
		key = newKey()
	}
	reply(w, http.StatusOK, Claims{"access_token": code, "token_type": "Bearer", "id_token": sign(key, claims)})
}

func (p *Provider) userInfo(w http.ResponseWriter, r *http.Request) {
	p.mu.Lock()
	defer p.mu.Unlock()
	g := p.grants[strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")]
	if g == nil || !g.traded {
		reply(w, http.StatusUnauthorized, Claims{"error": "invalid_token"})
		return
	}
	info := Claims{"sub": g.Claims["sub"]}
	maps.Copy(info, g.UserInfo)
	reply(w, http.StatusOK, info)
}

func newKey() *ecdsa.PrivateKey { return must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader)) }

func sign(key *ecdsa.PrivateKey, claims Claims) string {
	signer := must(jose.NewSigner(jose.SigningKey{Algorithm: jose.ES256, Key: key}, nil))
	return must(must(signer.Sign(must(json.Marshal(claims)))).CompactSerialize())
}

func reply(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
