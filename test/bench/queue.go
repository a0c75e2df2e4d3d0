package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/approvald/approvald/internal/platform/paging"
)

// A page is quick, so a round has several.
const pagesPerRound = 5

// reportQueue times the inbox's first page. For a reviewer with less than a page to decide, the
// query has to pass over every pending approval.
func reportQueue(ctx context.Context, rig *rig, o options) error {
	rig, err := rig.inWorkspace(ctx, queueWorkspace)
	if err != nil {
		return err
	}
	server, err := rig.serve(ctx)
	if err != nil {
		return err
	}
	defer server.stop()
	deploys, err := seedQueue(ctx, rig, server, o.pending)
	if err != nil {
		return err
	}
	fmt.Printf("\nThe inbox's queue with %d pending\n", o.pending)
	fmt.Printf("%-12s %9s %9s   in %d calls\n", "open to them", "median", "slowest", o.rounds*pagesPerRound)
	for _, reviewer := range []struct {
		flags []string
		open  int
	}{
		{[]string{"--name=fay", "--group=finance", "--group=on-call"}, o.pending},
		{[]string{"--name=omar", "--group=on-call"}, deploys},
	} {
		key, err := rig.createKey(ctx, "reviewer", append(reviewer.flags, "--workspace", queueWorkspace)...)
		if err != nil {
			return err
		}
		times, err := timeQueue("http://"+server.address, key, reviewer.open, o.rounds*pagesPerRound)
		if err != nil {
			return err
		}
		fmt.Printf("%-12d %6.1f ms %6.1f ms\n", reviewer.open, quantile(times, .5), quantile(times, 1))
	}
	return nil
}

// timeQueue signs in, and checks that each page counts what is open to this reviewer.
func timeQueue(origin, key string, open, calls int) ([]float64, error) {
	want := fmt.Sprintf(`data-waiting="%d"`, open)
	if open > paging.DefaultLimit {
		want = fmt.Sprintf(`data-waiting="%d+"`, paging.DefaultLimit)
	}
	browser, err := signIn(origin, key)
	if err != nil {
		return nil, err
	}
	defer browser.client.CloseIdleConnections()
	times := make([]float64, calls)
	for i := range times {
		started := time.Now()
		if err := getPage(browser.client, origin+"/", want); err != nil {
			return nil, err
		}
		times[i] = 1000 * time.Since(started).Seconds()
	}
	return times, nil
}

func getPage(browser *http.Client, address, want string) error {
	response, err := browser.Get(address)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	page, err := io.ReadAll(response.Body)
	if err == nil && !bytes.Contains(page, []byte(want)) {
		err = fmt.Errorf("wanted %s, and got %s: %.2000s", want, response.Status, page)
	}
	return err
}
