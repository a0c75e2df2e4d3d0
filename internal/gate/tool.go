package gate

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/approvald/approvald/internal/gate/config"
	"github.com/approvald/approvald/internal/gate/protocol"
	"github.com/approvald/approvald/internal/gate/upstream"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// tool is one tool of one upstream, as it was last listed.
type tool struct {
	config.Tool
	// name is the upstream's own, and listedName has its prefix.
	name, listedName string
	link             *upstream.Link
	definition       rawjson.Value
	// schema is the input schema, or nil if the service would refuse it.
	schema rawjson.Value
	// fingerprint changes when the input schema says something else.
	fingerprint string
	// fault says why the tool cannot be called.
	fault string
}

func (t *tool) inputSchema() rawjson.Value { return t.definition.Get("inputSchema") }

func (t *tool) taskSupport() string { return protocol.Text(t.definition, "execution", "taskSupport") }

// listedTo tells a client that knows of tasks that the wait for an approval can be one.
func (t *tool) listedTo(hello protocol.Client) rawjson.Value {
	definition := t.definition
	if t.listedName != t.name {
		definition = protocol.Set(definition, "name", rawjson.Text(t.listedName))
	}
	if !t.Ungated && !hello.Stateless() && takesTasks(hello) && t.taskSupport() != "required" {
		definition = protocol.Set(definition, "execution", protocol.Set(definition.Get("execution"), "taskSupport", "optional"))
	}
	return definition
}

func fingerprintOf(schema rawjson.Value) string {
	digest := sha256.Sum256(sortSets(schema.Canonical()))
	return fmt.Sprintf("%x", digest[:16])
}

// sortSets orders a schema's lists that are sets. A server that keeps them so lists them in any order.
func sortSets(schema rawjson.Value) rawjson.Value {
	switch schema.Kind() {
	case rawjson.Object:
		return rawjson.ObjectOf(func(yield func(string, rawjson.Value) bool) {
			for key, value := range schema.Members() {
				switch {
				case value.Kind() == rawjson.Array && (key == "required" || key == "enum" || key == "type"):
					value = protocol.Encode(slices.SortedFunc(slices.Values(protocol.Items(value)),
						func(a, b rawjson.Value) int { return bytes.Compare(a, b) }))
				case key != "const" && key != "default":
					value = sortSets(value)
				}
				yield(key, value)
			}
		})
	case rawjson.Array:
		items := protocol.Items(schema)
		for i, item := range items {
			items[i] = sortSets(item)
		}
		return protocol.Encode(items)
	}
	return schema
}
