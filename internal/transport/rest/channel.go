package rest

import (
	"net/http"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/notify"
	"github.com/approvald/approvald/internal/platform/jsonbody"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/internal/service"
	"github.com/approvald/approvald/internal/transport/rest/oapi"
)

// CreateChannel sets up a channel.
func (a *API) CreateChannel(w http.ResponseWriter, r *http.Request) {
	wanted, err := readBody(w, r, auth.Manage, func(body jsonbody.Field) notify.Channel {
		return readChannel(body, a.service.Channels.Types().Names())
	})
	if err != nil {
		Fail(w, r, err)
		return
	}
	channel, err := a.service.Channels.Create(r.Context(), callerOf(r), wanted)
	replyChannel(w, r, http.StatusCreated, channel, err)
}

// ListChannels lists the channels.
func (a *API) ListChannels(w http.ResponseWriter, r *http.Request) {
	channels, err := a.service.Channels.List(r.Context(), callerOf(r))
	reply(w, r, http.StatusOK, oapi.ChannelList{Items: convertAll(channels, viewChannel)}, err)
}

// GetChannel reads a channel.
func (a *API) GetChannel(w http.ResponseWriter, r *http.Request, id string) {
	channel, err := a.service.Channels.Get(r.Context(), callerOf(r), id)
	replyChannel(w, r, http.StatusOK, channel, err)
}

// UpdateChannel changes where a channel sends, or whether it is a default.
func (a *API) UpdateChannel(w http.ResponseWriter, r *http.Request, id string) {
	update, err := readBody(w, r, auth.Manage, readChannelUpdate)
	if err != nil {
		Fail(w, r, err)
		return
	}
	channel, err := a.service.Channels.Update(r.Context(), callerOf(r), id, update)
	replyChannel(w, r, http.StatusOK, channel, err)
}

// DeleteChannel removes a channel.
func (a *API) DeleteChannel(w http.ResponseWriter, r *http.Request, id string) {
	replyEmpty(w, r, a.service.Channels.Delete(r.Context(), callerOf(r), id))
}

// TestChannel sends a test message.
func (a *API) TestChannel(w http.ResponseWriter, r *http.Request, id string) {
	channel, err := a.service.Channels.Test(r.Context(), callerOf(r), id)
	replyChannel(w, r, http.StatusOK, channel, err)
}

func readChannel(field jsonbody.Field, types []notify.Type) notify.Channel {
	body := field.Object("name", "type", "to", "default")
	return notify.Channel{
		Name: body.Get("name").Required().Name(), Type: jsonbody.OneOf(body.Get("type").Required(), types),
		To: readDestinations(body.Get("to").Required()), Default: body.Get("default").Bool(),
	}
}

func readChannelUpdate(field jsonbody.Field) service.ChannelUpdate {
	body := field.Object("to", "default")
	return service.ChannelUpdate{To: readDestinations(body.Get("to")), Default: ifPresent(body.Get("default"), jsonbody.Field.Bool)}
}

// readDestinations takes a string as a list of one. It returns nil only for an absent field.
func readDestinations(field jsonbody.Field) []string {
	switch {
	case !field.Present():
		return nil
	case field.Value.Kind() == rawjson.String:
		return []string{string(field.Text())}
	}
	return convertAll(field.List(notify.MaxRecipients), func(to jsonbody.Field) string { return string(to.Required().Text()) })
}

func replyChannel(w http.ResponseWriter, r *http.Request, status int, channel *notify.Channel, err error) {
	if err != nil {
		Fail(w, r, err)
		return
	}
	reply(w, r, status, viewChannel(*channel), nil)
}

func viewChannel(c notify.Channel) oapi.Channel {
	view := oapi.Channel{
		ID: c.ID, Name: c.Name, Type: string(c.Type), To: c.To, Default: c.Default, Status: "ok", Error: c.LastError, Waiting: c.Waiting,
		Secret: c.Secret, CreatedAt: c.CreatedAt.UTC(), LastSentAt: optionalUTC(c.LastSentAt), FailingSince: optionalUTC(c.FailingSince),
	}
	if c.Failing() {
		view.Status = "failing"
	}
	return view
}
