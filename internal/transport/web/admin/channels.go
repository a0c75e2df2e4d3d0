package admin

import (
	"fmt"
	"slices"
	"strings"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/notify"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/service"
	"github.com/approvald/approvald/internal/transport/web/site"
	"github.com/approvald/approvald/internal/transport/wording"
)

const channelsPath = "/admin/channels"

// channelPath goes by id, since a channel can be named "new".
func channelPath(id string) string { return channelsPath + "/" + id }

func (h handlers) showChannels(req *site.Request) error {
	channels, err := h.Service.Channels.List(req.Ctx, req.Caller)
	if err != nil {
		return err
	}
	return renderForm(req, "admin-channels", "Channels", formState{}, struct {
		Tabs       []tab
		Channels   []notify.Channel
		HasDefault bool
	}{tabsFor(req, channelsPath), channels, slices.ContainsFunc(channels, func(c notify.Channel) bool { return c.Default })})
}

func (h handlers) renderNewChannel(req *site.Request, form formState) error {
	if err := req.Caller.Require(auth.Manage); err != nil {
		return err
	}
	types := h.Service.Channels.Types()
	var hints []string
	for _, t := range types {
		hints = append(hints, fmt.Sprintf("For %s: %s", t.Name, t.Destination.Hint))
	}
	return renderForm(req, "admin-channel-new", "Add a channel", form, struct {
		Types notify.ChannelTypes
		Hint  string
		Form  formState
	}{types, strings.Join(hints, " "), form})
}

// addChannel needs no guard against a reload, since the name is taken by then.
func (h handlers) addChannel(req *site.Request) error {
	wanted := notify.Channel{Name: req.Typed("name"), Type: notify.Type(req.Typed("type")), Default: req.Posted("default") != ""}
	wanted.To = splitDestinations(h.typeOf(wanted).Destination, req.TypedLines("to"))
	channel, err := h.Service.Channels.Create(req.Ctx, req.Caller, wanted)
	switch {
	case problem.Is(err, problem.ChannelConflict):
		return showAgain(req, h.renderNewChannel, problem.At("/name", "a channel has this name already, so no other was added"))
	case err != nil:
		return showAgain(req, h.renderNewChannel, h.quoteDestinations(err, wanted))
	case channel.Secret == "":
		return redirectDone(req, channelPath(channel.ID), "channel-added")
	}
	return revealSecret(req, secretPage{
		Title: "Copy the signing secret", Subject: channel.Name, Label: "Secret", Secret: channel.Secret, Back: channelPath(channel.ID),
		Use: "The receiver checks each request's signature with it, as Standard Webhooks specifies. To replace it, delete the channel and add it again.",
	})
}

func (h handlers) typeOf(channel notify.Channel) notify.ChannelType {
	return h.Service.Channels.Types().Find(channel.Type)
}

func (h handlers) addressedChannel(req *site.Request) (*notify.Channel, error) {
	return h.Service.Channels.Get(req.Ctx, req.Caller, req.HTTP.PathValue("id"))
}

func (h handlers) renderChannel(req *site.Request, form formState) error {
	channel, err := h.addressedChannel(req)
	if err != nil {
		return err
	}
	form.compareWithStored("to", strings.Join(channel.To, "\n"))
	if form.Get("default") == form.Get(seenPrefix+"default") { // A box that is not ticked is not sent.
		ticked := ""
		if channel.Default {
			ticked = "on"
		}
		form.showStored("default", ticked)
	}
	return renderForm(req, "admin-channel", channel.Name, form, struct {
		*notify.Channel
		Destination notify.Destination
		Path        string
		Form        formState
	}{channel, h.typeOf(*channel).Destination, channelPath(channel.ID), form})
}

// updateChannel sends only what was changed, so that a page left open cannot bring back an address that was since removed.
func (h handlers) updateChannel(req *site.Request) error {
	channel, err := h.addressedChannel(req)
	if err != nil {
		return err
	}
	update := service.ChannelUpdate{SeenTo: strings.Split(seenValue(req, "to"), "\n")}
	if channel.To = splitDestinations(h.typeOf(*channel).Destination, req.TypedLines("to")); !slices.Equal(channel.To, update.SeenTo) {
		update.To = channel.To
	}
	if req.Posted("default") != seenValue(req, "default") {
		update.Default = new(req.Posted("default") != "")
	}
	if _, err := h.Service.Channels.Update(req.Ctx, req.Caller, channel.ID, update); err != nil {
		return showAgain(req, h.renderChannel, h.quoteDestinations(err, *channel))
	}
	return redirectDone(req, channelPath(channel.ID), "saved")
}

func (h handlers) testChannel(req *site.Request) error {
	channel, err := h.Service.Channels.Test(req.Ctx, req.Caller, req.HTTP.PathValue("id"))
	if err != nil {
		return showAgain(req, h.renderChannel, err)
	}
	return redirectDone(req, channelPath(channel.ID), "tested")
}

func (h handlers) askToDeleteChannel(req *site.Request) error {
	channel, err := h.addressedChannel(req)
	if err != nil {
		return err
	}
	effects := []string{"A rule that names it will tell the default channels instead, if there are any. This cannot be undone."}
	if channel.Default {
		effects = append(effects, "It is a default channel. Without one, nobody is told of what no rule routes.")
	}
	if h.typeOf(*channel).ShowsContent {
		effects = append(effects, "Its messages about pending requests will not be updated, so they keep any arguments and buttons.")
	}
	if channel.Waiting > 0 {
		effects = append(effects, "It has "+wording.Count(channel.Waiting, "notice", "notices")+" waiting, which will never be sent.")
	}
	return confirm(req, confirmation{
		Title: "Delete this channel?", Subject: channel.Name, Effects: effects, Button: "Delete", Back: channelPath(channel.ID),
	})
}

func (h handlers) deleteChannel(req *site.Request) error {
	if err := h.Service.Channels.Delete(req.Ctx, req.Caller, req.HTTP.PathValue("id")); err != nil {
		return err
	}
	return redirectDone(req, channelsPath, "channel-deleted")
}
