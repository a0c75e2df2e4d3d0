package approvald

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
)

// GuardTools returns the tools with a [Guard] around each that gates names. A gate is true for the zero
// [Gate], false for none, or a Gate[Args]. A tool that is not named is not gated, so a name that matches
// no tool is an error: it is probably the misspelling of one that would run unreviewed.
func GuardTools[Tool ~func(context.Context, Args) (Result, error), Args, Result any](
	client *Client, tools map[string]Tool, gates map[string]any,
) (map[string]Tool, error) {
	guarded := maps.Clone(tools)
	var faults []error
	for _, name := range slices.Sorted(maps.Keys(gates)) {
		tool, known := tools[name]
		gate, isGate := gates[name].(Gate[Args])
		switch gated, isBool := gates[name].(bool); {
		case !known:
			faults = append(faults, fmt.Errorf("%q is gated, and the tools are %q", name, slices.Sorted(maps.Keys(tools))))
		case !isGate && !isBool:
			faults = append(faults, fmt.Errorf("the gate of %q is %T, and must be true, false or %T", name, gates[name], gate))
		case isGate || gated:
			wrapped, err := Guard[Args, Result](client, name, tool, gate)
			guarded[name], faults = wrapped, append(faults, err)
		}
	}
	if err := errors.Join(faults...); err != nil {
		return nil, err
	}
	return guarded, nil
}

// Tool takes its arguments as a model wrote them, so that one set can hold tools of many types.
type Tool = func(context.Context, json.RawMessage) (any, error)

// JSONTool makes a Tool of a typed function. It reads the arguments with [DecodeExact].
// A guard around it holds calls and edits to Args, as it would around the function itself.
func JSONTool[Args, Result any](run func(context.Context, Args) (Result, error)) Tool {
	return typedTool{takes: argsTypeOf(run), run: func(ctx context.Context, document json.RawMessage) (any, error) {
		args, err := DecodeExact[Args](document)
		if err != nil {
			return nil, err
		}
		return run(ctx, args)
	}}.call
}

// argsType is what a guard needs to know of the arguments that a function takes.
type argsType struct {
	schema json.RawMessage
	check  func(json.RawMessage) error
}

type typedTool struct {
	takes argsType
	run   Tool
}

// describeKey marks a call that only asks a typedTool what it takes. A Tool is a plain func, so it
// has no other place for that.
type describeKey struct{}

func (t typedTool) call(ctx context.Context, document json.RawMessage) (any, error) {
	if ctx.Value(describeKey{}) != nil {
		return t.takes, nil
	}
	return t.run(ctx, document)
}

func argsTypeOf[Args, Result any](run func(context.Context, Args) (Result, error)) argsType {
	// The code's address makes sure that no function but typedTool.call is ever called for this.
	if tool, ok := any(run).(Tool); ok && reflect.ValueOf(tool).Pointer() == reflect.ValueOf(typedTool{}.call).Pointer() {
		described, _ := tool(context.WithValue(context.Background(), describeKey{}, true), nil)
		if takes, ok := described.(argsType); ok {
			return takes
		}
	}
	return argsType{schema: SchemaFor[Args](), check: func(document json.RawMessage) error {
		_, err := DecodeExact[Args](document)
		return err
	}}
}
