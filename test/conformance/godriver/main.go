//go:build e2e

// Godriver does the suite's jobs with one of the Go adapters: godriver guard|langgraphgo.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"log"
	"net/http"
	"os"

	approvald "github.com/approvald/approvald/sdk/go"
)

type object = map[string]any

type job struct {
	ThreadID        string `json:"thread_id"`
	Prompt          string
	Retry, Subagent bool
	Options         struct {
		ExpiresIn int `json:"expires_in"`
	}
}

type order struct {
	ID    string `json:"order_id"`
	Cents int64  `json:"amount_cents"`
}

// A driver returns the reviewed refund tool for a job.
type driver func(*approvald.Client, job) (approvald.Tool, error)

func main() {
	client, err := approvald.FromEnv()
	drive := map[string]driver{"guard": guard, "langgraphgo": langGraphGo}[os.Args[1]]
	for err == nil {
		err = doNextJob(context.Background(), client, drive)
	}
	log.Fatal(err)
}

func doNextJob(ctx context.Context, client *approvald.Client, drive driver) error {
	var next job
	if err := exchange(ctx, "/job", nil, &next); err != nil {
		return err
	}
	var output string
	tool, err := drive(client, next)
	if err == nil {
		output, err = agent{job: next, refund: tool}.run(ctx, next.Prompt)
	}
	result := object{"status": "done", "output": output}
	if err != nil {
		result = object{"error": err.Error()}
	}
	_, err = post(ctx, "/result", result)
	return err
}

func refund(ctx context.Context, o order) (string, error) {
	reply, err := post(ctx, "/refund", o)
	return string(reply), err
}

func exchange(ctx context.Context, path string, body, into any) error {
	reply, err := post(ctx, path, body)
	if err != nil {
		return err
	}
	return json.Unmarshal(reply, into)
}

func post(ctx context.Context, path string, body any) ([]byte, error) {
	document, err := json.Marshal(body)
	if err != nil {
		return nil, err
	}
	if body == nil { // A server notices that its client has gone only once it has read the body.
		document = nil
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, os.Getenv("CONFORMANCE_URL")+path, bytes.NewReader(document))
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	reply, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = errors.New(string(reply))
	}
	return reply, err
}
