package web

import (
	"fmt"
	"slices"
	"strings"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/notify"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/service"
)

const channelsPath = "/admin/channels"

// channelPath goes by id, since a channel can be named "new".
func channelPath(id string) string { return channelsPath + "/" + id }

func (in *Inbox) showChannels(v *pageRequest) error {
	channels, err := in.Service.Channels.List(v.ctx, v.Caller)
	if err != nil {
		return err
	}
	return v.renderAdmin("admin-channels", "Channels", adminForm{}, struct {
		Tabs       []adminTab
		Channels   []notify.Channel
		HasDefault bool
	}{adminTabs(v, channelsPath), channels, slices.ContainsFunc(channels, func(c notify.Channel) bool { return c.Default })})
}

func (in *Inbox) renderNewChannel(v *pageRequest, form adminForm) error {
	if err := v.Caller.Require(auth.Manage); err != nil {
		return err
	}
	types := in.Service.Channels.Types()
	var hints []string
	for _, t := range types {
		hints = append(hints, fmt.Sprintf("For %s: %s", t.Name, t.Destination.Hint))
	}
	return v.renderAdmin("admin-channel-new", "Add a channel", form, struct {
		Types notify.ChannelTypes
		Hint  string
		Form  adminForm
	}{types, strings.Join(hints, " "), form})
}

// addChannel needs no guard against a reload, since the name is taken by then.
func (in *Inbox) addChannel(v *pageRequest) error {
	wanted := notify.Channel{Name: v.typed("name"), Type: notify.Type(v.typed("type")), Default: v.posted("default") != ""}
	wanted.To = splitDestinations(in.typeOf(wanted).Destination, v.typedLines("to"))
	channel, err := in.Service.Channels.Create(v.ctx, v.Caller, wanted)
	switch {
	case problem.Is(err, problem.ChannelConflict):
		return v.showAgain(in.renderNewChannel, problem.At("/name", "a channel has this name already, so no other was added"))
	case err != nil:
		return v.showAgain(in.renderNewChannel, in.quoteDestinations(err, wanted))
	case channel.Secret == "":
		return v.adminDone(channelPath(channel.ID), "channel-added")
	}
	return v.revealSecret(adminSecret{
		Title: "Copy the signing secret", Subject: channel.Name, Label: "Secret", Secret: channel.Secret, Back: channelPath(channel.ID),
		Use: "The receiver checks each request's signature with it, as Standard Webhooks specifies. To replace it, delete the channel and add it again.",
	})
}

func (in *Inbox) typeOf(channel notify.Channel) notify.ChannelType {
	return in.Service.Channels.Types().Find(channel.Type)
}

func (in *Inbox) addressedChannel(v *pageRequest) (*notify.Channel, error) {
	return in.Service.Channels.Get(v.ctx, v.Caller, v.request.PathValue("id"))
}

func (in *Inbox) renderChannel(v *pageRequest, form adminForm) error {
	channel, err := in.addressedChannel(v)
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
	return v.renderAdmin("admin-channel", channel.Name, form, struct {
		*notify.Channel
		Destination notify.Destination
		Path        string
		Form        adminForm
	}{channel, in.typeOf(*channel).Destination, channelPath(channel.ID), form})
}

// updateChannel sends only what was changed, so that a page left open cannot bring back an address that was since removed.
func (in *Inbox) updateChannel(v *pageRequest) error {
	channel, err := in.addressedChannel(v)
	if err != nil {
		return err
	}
	update := service.ChannelUpdate{SeenTo: strings.Split(v.seen("to"), "\n")}
	if channel.To = splitDestinations(in.typeOf(*channel).Destination, v.typedLines("to")); !slices.Equal(channel.To, update.SeenTo) {
		update.To = channel.To
	}
	if v.posted("default") != v.seen("default") {
		update.Default = new(v.posted("default") != "")
	}
	if _, err := in.Service.Channels.Update(v.ctx, v.Caller, channel.ID, update); err != nil {
		return v.showAgain(in.renderChannel, in.quoteDestinations(err, *channel))
	}
	return v.adminDone(channelPath(channel.ID), "saved")
}

func (in *Inbox) testChannel(v *pageRequest) error {
	channel, err := in.Service.Channels.Test(v.ctx, v.Caller, v.request.PathValue("id"))
	if err != nil {
		return v.showAgain(in.renderChannel, err)
	}
	return v.adminDone(channelPath(channel.ID), "tested")
}

func (in *Inbox) askToDeleteChannel(v *pageRequest) error {
	channel, err := in.addressedChannel(v)
	if err != nil {
		return err
	}
	effects := []string{"A rule that names it will tell the default channels instead, if there are any. This cannot be undone."}
	if channel.Default {
		effects = append(effects, "It is a default channel. Without one, nobody is told of what no rule routes.")
	}
	if in.typeOf(*channel).ShowsContent {
		effects = append(effects, "Its messages about pending requests will not be updated, so they keep any arguments and buttons.")
	}
	if channel.Waiting > 0 {
		effects = append(effects, "It has "+count(channel.Waiting, "notice", "notices")+" waiting, which will never be sent.")
	}
	return v.askAdmin(adminQuestion{
		Title: "Delete this channel?", Subject: channel.Name, Effects: effects, Button: "Delete", Back: channelPath(channel.ID),
	})
}

func (in *Inbox) deleteChannel(v *pageRequest) error {
	if err := in.Service.Channels.Delete(v.ctx, v.Caller, v.request.PathValue("id")); err != nil {
		return err
	}
	return v.adminDone(channelsPath, "channel-deleted")
}
