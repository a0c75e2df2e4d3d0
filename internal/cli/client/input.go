package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/approvald/approvald/internal/platform/rawjson"
)

// maxInputBytes leaves room for the largest body that the service takes, indented and in UTF-16.
const maxInputBytes = 32 << 20

var errEmptyInput = errors.New("it is empty")

// readInput reads a file, or stdin for "-", and returns a name for it too.
func readInput(cmd *cobra.Command, path string) (name string, document []byte, err error) {
	name = "stdin"
	source := cmd.InOrStdin()
	if path != "-" {
		file, err := os.Open(path) //nolint:gosec // The person named it.
		if err != nil {
			return path, nil, err
		}
		defer func() { _ = file.Close() }()
		name = path
		source = file
	}
	document, err = interruptibly(cmd.Context(), func() ([]byte, error) {
		return io.ReadAll(io.LimitReader(source, maxInputBytes+1))
	})
	if len(document) > maxInputBytes {
		return name, nil, fmt.Errorf("%s is larger than the service accepts", name)
	}
	return name, document, err
}

// readJSON reads a file, or stdin for "-", in any encoding that the service would take.
func readJSON(cmd *cobra.Command, path string) (rawjson.Value, error) {
	name, document, err := readInput(cmd, path)
	switch {
	case err != nil:
		return nil, err
	case len(document) == 0:
		return nil, fmt.Errorf("%s: %w", name, errEmptyInput)
	}
	return parseJSON(name, document)
}

// readArguments reads the value of --args: an object, or @ and a path.
func readArguments(cmd *cobra.Command, given string) (rawjson.Value, error) {
	path, isFile := strings.CutPrefix(given, "@")
	if !isFile {
		return parseArguments("--args", []byte(given))
	}
	args, err := readJSON(cmd, path)
	if err != nil {
		return nil, err
	}
	return args, checkArguments("--args", args)
}

func parseJSON(name string, document []byte) (rawjson.Value, error) {
	value, err := rawjson.Parse(document)
	if err != nil {
		return nil, fmt.Errorf("%s is not valid JSON: %w", name, err)
	}
	return value, nil
}

func parseArguments(name string, document []byte) (rawjson.Value, error) {
	value, err := parseJSON(name, document)
	if err != nil {
		return nil, err
	}
	return value, checkArguments(name, value)
}

func checkArguments(name string, value rawjson.Value) error {
	if value.Kind() != rawjson.Object {
		return fmt.Errorf(`%s must be a JSON object of arguments, such as {"env": "prod"}, not %s`, name, value.Kind())
	}
	return nil
}

// interruptibly abandons a read when ctx ends. Ctrl-C only cancels the context, and a read of
// stdin cannot be cancelled.
func interruptibly[T any](ctx context.Context, read func() (T, error)) (T, error) {
	var value T
	var err error
	done := make(chan struct{})
	go func() {
		defer close(done)
		value, err = read()
	}()
	select {
	case <-done:
		return value, err
	case <-ctx.Done():
		var nothing T
		return nothing, exitWith(exitInterrupted, "interrupted; nothing was sent")
	}
}
