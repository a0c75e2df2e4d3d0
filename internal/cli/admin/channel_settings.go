package admin

import (
	"github.com/spf13/pflag"

	"github.com/approvald/approvald/internal/server"
)

// channelSettings are those that the types of channel ask for, by name.
type channelSettings map[string]*string

func (s *channelSettings) define(flags *pflag.FlagSet) {
	*s = channelSettings{}
	for _, channelType := range server.ChannelTypes(nil) {
		for _, setting := range channelType.Settings {
			(*s)[setting.Name] = flags.String(setting.Name, "", setting.Usage)
			if setting.Rival != "" {
				ignoreVariableWith(flags, setting.Name, setting.Rival)
			}
		}
	}
}

// configure finds a mistake now, before a database is started for nothing.
func (s channelSettings) configure(config *server.Config) error {
	config.ChannelSettings = map[string]string{}
	for name, value := range s {
		if *value != "" {
			config.ChannelSettings[name] = *value
		}
	}
	_, err := server.ChannelTypes(nil).Connect(config.ChannelSettings)
	return err
}
