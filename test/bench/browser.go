package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// browser is signed in to the inbox.
type browser struct {
	origin string
	client *http.Client
}

func signIn(origin, key string) (browser, error) {
	cookies, _ := cookiejar.New(nil) // It never fails.
	b := browser{origin, &http.Client{Jar: cookies, Timeout: callTimeout}}
	_, err := b.post("/sign-in", url.Values{"key": {key}}.Encode())
	return b, err
}

func (b browser) post(path, form string) (byteCount, error) {
	return b.send(http.MethodPost, path, form, http.Header{"Content-Type": {"application/x-www-form-urlencoded"}})
}

// send returns the reply's size. A call that is shed, having waited for its turn, is made again.
func (b browser) send(method, path, body string, header http.Header) (byteCount, error) {
	request, err := http.NewRequest(method, b.origin+path, strings.NewReader(body))
	if err != nil {
		return 0, err
	}
	request.Header = header.Clone()
	response, err := b.client.Do(request)
	if err != nil {
		return 0, err
	}
	defer func() { _ = response.Body.Close() }()
	switch response.StatusCode {
	case http.StatusOK:
		size, err := io.Copy(io.Discard, response.Body)
		return byteCount(size), err
	case http.StatusTooManyRequests:
		return b.send(method, path, body, header)
	}
	return 0, fmt.Errorf("%s %s: %s", method, path, response.Status)
}

// openTabs loads one page several times at once, and returns its size.
func (b browser) openTabs(path string, tabs int) (byteCount, error) {
	var size atomic.Int64
	err := atOnce(tabs, func() error {
		got, err := b.send(http.MethodGet, path, "", http.Header{})
		size.Store(int64(got))
		return err
	})
	return byteCount(size.Load()), err
}

func atOnce(times int, do func() error) error {
	var group errgroup.Group
	for range times {
		group.Go(do)
	}
	return group.Wait()
}
