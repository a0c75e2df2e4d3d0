package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
)

const (
	// The copies are in one thread, so each is also an earlier ask of the next.
	largeCopies = 4
	largeTabs   = 4
)

// reportLarge takes each of the largest bodies through a review, on a replica of its own.
func reportLarge(ctx context.Context, rig *rig, o options) (failures error) {
	fmt.Printf("\nPeak memory over the review of a body of 4 MiB, with %d tabs at once\n", largeTabs)
	fmt.Printf("%-22s %9s | the replica, after %6s %9s %9s %9s %9s %9s %9s | %9s\n", "body", "page", "asking", "reading", "lists", "MCP", "editing", "rejecting", "telling", "commands")
	for _, body := range largeBodies() {
		if ctx.Err() != nil || len(o.bodies) > 0 && !slices.Contains(o.bodies, body.name) {
			continue
		}
		if err := reportBody(ctx, rig, body); err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", body.name, err))
		}
	}
	return failures
}

func reportBody(ctx context.Context, rig *rig, body largeBody) error {
	rig, err := rig.inWorkspace(ctx, body.name)
	if err != nil {
		return err
	}
	told, err := startListeners()
	if err != nil {
		return err
	}
	defer told.close()
	server, err := rig.serve(ctx, append(told.settings(), "--mcp-reviewers")...)
	if err != nil {
		return err
	}
	defer server.stop()
	r := &largeReview{rig: rig, server: server, told: told, body: body}
	if r.browser, err = signIn("http://"+server.address, rig.reviewerKey); err != nil {
		return err
	}
	defer r.browser.client.CloseIdleConnections()

	var peaks []any
	for _, step := range []func(context.Context) error{r.ask, r.read, r.list, r.readOverMCP, r.edit, r.rejectTheRest, r.tell} {
		if err := step(ctx); err != nil {
			return err
		}
		peaks = append(peaks, peakMemory(server.cmd.Process.Pid))
	}
	fmt.Printf("%-22s %6d KB | ", body.name, r.page/1000)
	fmt.Printf("%25s %9s %9s %9s %9s %9s %9s", peaks...)
	fmt.Printf(" | %9s\n", r.commands)
	return nil
}

// largeReview is what an agent and a reviewer do with one body.
type largeReview struct {
	rig     *rig
	server  *replica
	browser browser
	told    *listeners
	body    largeBody

	id string
	// page is the review page's size, and commands the highest peak of any command.
	page, commands byteCount
}

func (r *largeReview) ask(context.Context) error {
	if r.body.policy != "" {
		if err := r.rig.callAsAdmin(r.server, http.MethodPut, "/v1/policy", r.body.policy); err != nil {
			return err
		}
	}
	return r.post(0, cmp.Or(r.body.copies, largeCopies))
}

// post asks with the interrupt ids from first up to end.
func (r *largeReview) post(first, end int) error {
	agent, err := dial(r.server.address, r.rig.agentKey)
	if err != nil {
		return err
	}
	defer agent.close()
	members := r.body.members()
	for i := first; i < end; i++ {
		reply, err := agent.call(http.MethodPost, "/v1/approvals", fmt.Sprintf(`{"thread_id":"t","interrupt_id":"%d",%s}`, i, members), `"status":"pending"`)
		var created struct{ ID string }
		if err := cmp.Or(err, json.Unmarshal(reply, &created)); err != nil {
			return err
		}
		r.id = created.ID
	}
	return nil
}

func (r *largeReview) read(ctx context.Context) (err error) {
	if r.page, err = r.browser.openTabs("/approvals/"+r.id, largeTabs); err != nil {
		return err
	}
	return cmp.Or(r.callAtOnce(http.MethodGet, "/v1/approvals/"+r.id, ""), r.run(ctx, "show", r.id), r.run(ctx, "show", r.id, "--json"))
}

func (r *largeReview) list(ctx context.Context) error {
	_, err := r.browser.openTabs("/", largeTabs)
	return cmp.Or(err, r.callAtOnce(http.MethodGet, "/v1/approvals?limit=200", ""), r.run(ctx, "list"), r.run(ctx, "list", "--json"))
}

func (r *largeReview) readOverMCP(context.Context) error {
	const call = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":{%s}}}`
	return cmp.Or(
		r.callAtOnce(http.MethodPost, "/mcp", fmt.Sprintf(call, "approvals_list", "")),
		r.callAtOnce(http.MethodPost, "/mcp", fmt.Sprintf(call, "approvals_read", `"id":"`+r.id+`"`)))
}

// callAtOnce makes one call for each tab, with the reviewer's key.
func (r *largeReview) callAtOnce(method, path, body string) error {
	return atOnce(largeTabs, func() error {
		_, err := r.browser.send(method, path, body, http.Header{
			"Authorization": {"Bearer " + r.rig.reviewerKey},
			"Content-Type":  {"application/json"},
			"Accept":        {"application/json, text/event-stream"},
		})
		return err
	})
}

// edit goes through the form and its confirmation, and then reads what was decided.
func (r *largeReview) edit(ctx context.Context) error {
	path := "/approvals/" + r.id
	steps := []string{"", "confirm"}
	if r.body.answer == chooseOption {
		steps = steps[:1]
	}
	for _, step := range steps {
		if _, err := r.browser.post(path, "version=1&step="+step+"&"+r.body.answer); err != nil {
			return err
		}
	}
	_, readErr := r.browser.openTabs(path, largeTabs)
	_, listErr := r.browser.openTabs("/history", largeTabs)
	return cmp.Or(readErr, listErr, r.run(ctx, "show", r.id))
}

func (r *largeReview) rejectTheRest(ctx context.Context) error {
	return r.run(ctx, "reject", "--everything")
}

// tell asks once more, with every channel told at once.
func (r *largeReview) tell(context.Context) error {
	if err := r.told.subscribe(r.rig, r.server); err != nil {
		return err
	}
	if err := r.post(-1, 0); err != nil {
		return err
	}
	return r.told.await()
}

func (r *largeReview) run(ctx context.Context, args ...string) error {
	peak, err := r.rig.runAsReviewer(ctx, r.server, args...)
	r.commands = max(r.commands, peak)
	return err
}

// runAsReviewer returns a client command's peak, and drops its output.
func (r *rig) runAsReviewer(ctx context.Context, server *replica, args ...string) (byteCount, error) {
	cmd := r.command(ctx, args...)
	cmd.Env = []string{"APPROVALD_URL=http://" + server.address, "APPROVALD_KEY=" + r.reviewerKey}
	notes, err := os.CreateTemp(r.dir, "notes")
	if err != nil {
		return 0, err
	}
	defer func() { _ = notes.Close() }()
	cmd.Stderr = notes
	peak, err := runWatchingMemory(cmd)
	if err != nil {
		said, _ := os.ReadFile(notes.Name())
		return 0, fmt.Errorf("%v: %w: %.500s", args, err, said)
	}
	return peak, nil
}
