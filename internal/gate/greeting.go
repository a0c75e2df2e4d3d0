package gate

import (
	"cmp"
	"strings"

	"github.com/approvald/approvald/internal/gate/protocol"
	"github.com/approvald/approvald/internal/gate/upstream"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

var (
	// The gate's tasks stand for its upstreams' too, so what it can do with them is its own to say.
	tasksCapability = rawjson.Value(`{"list":{},"cancel":{},"requests":{"tools":{"call":{}}}}`)
	silentGreeting  = &upstream.Greeting{Revision: protocol.LastHandshake}
)

// greetingOf falls back on what the server told another client, if it is away just now.
func greetingOf(link *upstream.Link) *upstream.Greeting {
	return cmp.Or(link.Greeting(), link.LastGreeting(), silentGreeting)
}

func (s *session) serverInfo() rawjson.Value {
	if info := greetingOf(s.links[0]).Info; len(s.links) == 1 && info != nil {
		return info
	}
	return identity
}

// greeting is what the gate tells a client of itself: all that its upstreams have said.
func (s *session) greeting(to protocol.Client) *upstream.Greeting {
	all := &upstream.Greeting{Revision: to.Revision, Info: s.serverInfo(), Capabilities: protocol.Empty}
	var instructions []string
	for _, link := range s.links {
		greeting := greetingOf(link)
		all.Capabilities = union(all.Capabilities, passedCapabilities(link, greeting.Capabilities))
		if greeting.Instructions != "" {
			instructions = append(instructions, greeting.Instructions)
		}
	}
	all.Instructions = strings.Join(instructions, "\n\n")
	if len(s.links) == 1 && !takesTasks(to) {
		all.Revision = min(all.Revision, greetingOf(s.links[0]).Revision)
	}
	hasTasks := takesTasks(to) || all.Offers("tasks") || all.Offers("extensions", protocol.TasksExtension)
	switch {
	case to.Stateless() && hasTasks:
		all.Capabilities = union(protocol.Without(all.Capabilities, "tasks"),
			protocol.Object("extensions", protocol.Object(protocol.TasksExtension, protocol.Empty)))
	case takesTasks(to) || all.Offers("tasks"):
		all.Capabilities = protocol.Set(all.Capabilities, "tasks", tasksCapability)
	}
	return all
}

func passedCapabilities(link *upstream.Link, capabilities rawjson.Value) rawjson.Value {
	if !link.IsShared() {
		return capabilities
	}
	if resources := capabilities.Get("resources"); resources != nil {
		capabilities = protocol.Set(capabilities, "resources", protocol.Without(resources, "subscribe"))
	}
	return protocol.Without(capabilities, "logging")
}

// takesTasks reports whether a client has said that it knows of tasks.
func takesTasks(hello protocol.Client) bool {
	if hello.Stateless() {
		return hello.Offers("extensions", protocol.TasksExtension)
	}
	return hello.Offers("tasks")
}

// union has every capability that either has.
func union(a, b rawjson.Value) rawjson.Value {
	for key, theirs := range b.Members() {
		switch ours := a.Get(key); {
		case ours.Kind() == rawjson.Object:
			a = protocol.Set(a, key, union(ours, theirs))
		case string(ours) != "true":
			a = protocol.Set(a, key, theirs)
		}
	}
	return a
}
