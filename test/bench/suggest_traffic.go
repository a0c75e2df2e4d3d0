package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"slices"
)

const (
	suggestionsPath = "/v1/policy/suggestions"
	shuffles        = 5
)

// recordedCall is one line of a file of calls.
type recordedCall struct {
	Thread string          `json:"thread"`
	Name   string          `json:"name"`
	Args   json.RawMessage `json:"args"`
	// Decision is approve or reject, and approve if it is left out.
	Decision string `json:"decision"`
	// Command, without Name and Args, stands for a call of a shell tool.
	Command string `json:"command"`
}

// reportTraffic learns from one half of a file of calls, and counts what the proposed policy does with the other.
func reportTraffic(ctx context.Context, rig *rig, o options) error {
	if o.traffic == "" {
		fmt.Println("\nRules proposed from recorded traffic: left out, since -traffic names no file of calls")
		return nil
	}
	calls, err := readCalls(o.traffic)
	if err != nil {
		return err
	}
	server, err := rig.serve(ctx)
	if err != nil {
		return err
	}
	defer server.stop()

	half := len(calls) / 2
	names := []string{"as recorded", "swapped"}
	orders := [][]recordedCall{calls, slices.Concat(calls[half:], calls[:half])}
	for seed := range uint64(shuffles) {
		names = append(names, fmt.Sprint("shuffle ", seed+1))
		orders = append(orders, shuffleThreads(calls, seed))
	}
	fmt.Printf("\nRules proposed from the first %d calls, and tried on the next %d\n%-12s %6s %16s %10s %18s\n",
		half, len(calls)-half, "order", "rules", "needed no person", "rejected", "of those, allowed")
	for i, ordered := range orders {
		workspace, err := rig.inWorkspace(ctx, fmt.Sprint("traffic-", i))
		if err != nil {
			return err
		}
		got, err := learnAndTry(workspace, server, ordered[:half], ordered[half:])
		if err != nil {
			return err
		}
		fmt.Printf("%-12s %6d %15.1f%% %10d %18d\n", names[i], len(got.Proposals), 100*float64(got.allowed)/float64(len(calls)-half), got.rejected, got.wronglyAllowed)
		if i == 0 {
			defer fmt.Printf("\nThe policy from the calls as recorded:\n%s", got.Source)
		}
	}
	return nil
}

func readCalls(file string) (calls []recordedCall, err error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	for i, line := range bytes.Split(text, []byte("\n")) {
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		var call recordedCall
		if err := json.Unmarshal(line, &call); err != nil {
			return nil, fmt.Errorf("%s, line %d: %w", file, i+1, err)
		}
		if call.Name == "" && call.Command != "" {
			call.Name = "bash"
			call.Args = toJSON(map[string]string{"command": call.Command})
		}
		call.Decision = cmp.Or(call.Decision, "approve")
		if call.Thread == "" || call.Name == "" || call.Args == nil || call.Decision != "approve" && call.Decision != "reject" {
			return nil, fmt.Errorf("%s, line %d: a call needs a thread, a name and args, and its decision is approve or reject", file, i+1)
		}
		calls = append(calls, call)
	}
	if len(calls) < 2 {
		return nil, fmt.Errorf("%s has fewer than two calls", file)
	}
	return calls, nil
}

// shuffleThreads keeps each thread's calls together and in order.
func shuffleThreads(calls []recordedCall, seed uint64) []recordedCall {
	random := rand.New(rand.NewPCG(seed, seed))
	places := map[string]uint64{}
	for _, call := range calls {
		places[call.Thread] = random.Uint64()
	}
	return slices.SortedStableFunc(slices.Values(calls), func(a, b recordedCall) int { return cmp.Compare(places[a.Thread], places[b.Thread]) })
}

type suggestions struct {
	Source    string
	Proposals []json.RawMessage
}

type trial struct {
	suggestions
	allowed, rejected, wronglyAllowed int
}

func learnAndTry(rig *rig, server *replica, learn, try []recordedCall) (result trial, err error) {
	pair, err := rig.connect(server, server)
	if err != nil {
		return result, err
	}
	defer pair.close()
	for i, call := range learn {
		if _, err := pair.review(call, i); err != nil {
			return result, err
		}
	}
	if result.suggestions, err = rig.suggest(server); err != nil {
		return result, err
	}
	if err := rig.callAsAdmin(server, http.MethodPut, "/v1/policy", result.Source); err != nil {
		return result, err
	}
	for i, call := range try {
		allowed, err := pair.review(call, len(learn)+i)
		if err != nil {
			return result, err
		}
		if allowed {
			result.allowed++
		}
		if call.Decision == "reject" {
			result.rejected++
			if allowed {
				result.wronglyAllowed++
			}
		}
	}
	return result, nil
}

// review asks about a call, and makes the recorded decision at once unless a rule has allowed it.
func (p *pair) review(call recordedCall, number int) (allowed bool, err error) {
	request := toJSON(map[string]any{
		"thread_id":       call.Thread,
		"interrupt_id":    fmt.Sprint("call-", number),
		"action_requests": []any{map[string]any{"name": call.Name, "args": call.Args}},
		"review_configs":  []any{map[string]any{"action_name": call.Name, "allowed_decisions": []string{"approve", "edit", "reject"}}},
	})
	reply, err := p.agent.call(http.MethodPost, "/v1/approvals", string(request), "")
	if err != nil {
		return false, err
	}
	var asked struct{ ID, Status string }
	if err := json.Unmarshal(reply, &asked); err != nil || asked.Status != "pending" {
		return asked.Status == "decided", err // No proposed rule denies.
	}
	_, err = p.reviewer.call(http.MethodPost, "/v1/approvals/"+asked.ID+"/decisions", `{"decisions":[{"type":"`+call.Decision+`"}]}`, "")
	return false, err
}

func (r *rig) suggest(server *replica) (result suggestions, err error) {
	admin, err := dial(server.address, r.adminKey)
	if err != nil {
		return result, err
	}
	defer admin.close()
	reply, err := admin.call(http.MethodGet, suggestionsPath, "", `"source"`)
	if err == nil {
		err = json.Unmarshal(reply, &result)
	}
	return result, err
}

func toJSON(value any) []byte {
	encoded, _ := json.Marshal(value) // Only text, numbers and valid JSON are given.
	return encoded
}
