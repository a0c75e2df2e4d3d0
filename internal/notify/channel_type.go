package notify

import "errors"

// Type is the name of a ChannelType, as it is stored and as the API spells it.
type Type string

// ChannelType is one service that people can be told through, such as email. It holds all that the rest
// of the program needs to know of that service: the operator's settings, the checks on a channel, the
// admin's form and the sending all come from here. A package offers one, and server.ChannelTypes lists it.
type ChannelType struct {
	Name Type
	// Label names it to an admin.
	Label       string
	Destination Destination
	// ShowsContent lets a notice carry the approval's masked content. Without it, a sender gets only the tools' names.
	ShowsContent bool

	// Settings are the operator's.
	Settings []Setting
	// Connect makes the sender from the Settings' values, by name. It does no I/O, since approvals must not
	// depend on the service's being up. It returns ErrNotSetUp if the operator has left this type off.
	Connect func(settings map[string]string) (Sender, error)
	// SetUpHint tells an admin what the operator has yet to do.
	SetUpHint string
}

// ErrNotSetUp is not a fault. Channels of the type can be made, and their notices wait.
var ErrNotSetUp = errors.New("this type of channel has not been set up")

// Destination describes what a channel of some type has in To.
type Destination struct {
	// Label and Hint are for the admin's form.
	Label, Hint string
	// Several lets a channel have more than one.
	Several bool
	// IsURL has it checked by the outbound guard, and gives the channel a secret to sign with.
	IsURL bool
	// Check may be nil. Its error follows the field's name, as in "must be one address".
	Check func(to string) error
}

// Setting becomes a flag of `approvald serve`, and a variable: smtp-url is also APPROVALD_SMTP_URL.
type Setting struct {
	Name, Usage string
	// Rival names a setting that cannot be used with this one. As a flag, it overrules this one's variable.
	Rival string
}

// ChannelTypes is every type that this program knows.
type ChannelTypes []ChannelType

// Names lists them.
func (types ChannelTypes) Names() (names []Type) {
	for _, t := range types {
		names = append(names, t.Name)
	}
	return names
}

// Find returns a type that can do nothing if there is none of this name, as for a channel that a later release made.
func (types ChannelTypes) Find(name Type) ChannelType {
	for _, t := range types {
		if t.Name == name {
			return t
		}
	}
	return ChannelType{Name: name, Destination: Destination{Label: "Send to"}, SetUpHint: "this release cannot send to a channel of this type"}
}

// Connect returns a sender for each type that has been set up.
func (types ChannelTypes) Connect(settings map[string]string) (map[Type]Sender, error) {
	senders := map[Type]Sender{}
	for _, t := range types {
		sender, err := t.Connect(settings)
		if err == nil {
			senders[t.Name] = sender
		} else if !errors.Is(err, ErrNotSetUp) {
			return nil, err
		}
	}
	return senders, nil
}
