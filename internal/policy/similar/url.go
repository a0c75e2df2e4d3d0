package similar

import (
	"net"
	"slices"
	"strconv"
	"strings"

	"github.com/approvald/approvald/internal/approval/grant"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/internal/platform/wordlist"
	"github.com/approvald/approvald/internal/policy/inspect"
)

func namesURL(a argument) bool {
	return a.name.EndsIn("url uri endpoint")
}

// fetches reports whether a call only downloads what is at its URL.
func fetches(tool wordlist.Name, arguments []argument) bool {
	sends := func(a argument) bool {
		return a.name.Is("method") && !strings.EqualFold(a.text(), "GET") || a.name.EndsIn("body data json payload form")
	}
	saysGet := slices.ContainsFunc(arguments, func(a argument) bool { return a.name.Is("method") })
	return (onlyReads(tool) || saysGet && !tool.Mentions(runningWords)) && !slices.ContainsFunc(arguments, sends)
}

func widenURL(address argument, arguments []argument) (grant.Pattern, error) {
	origin, err := originOf(address.text())
	if err != nil {
		return grant.Pattern{}, err
	}
	free := keysOf(arguments, func(a argument) bool {
		return a.name.Is("prompt") && isProse(a.value) || a.name.Is("timeout maxlength startindex") && a.value.Kind() == rawjson.Number
	})
	return grant.Pattern{Argument: address.key, Origins: []string{origin}, Free: free}, nil
}

// originOf returns a web address's scheme, host and port.
func originOf(text string) (string, error) {
	url, err := inspect.ParseURL(text)
	if err != nil {
		return "", err
	}
	if url.Scheme != "http" && url.Scheme != "https" {
		return "", refusal("the URL is not a web address")
	}
	// A cloud's metadata service hands out credentials from the same host as harmless facts.
	if net.ParseIP(url.Host).IsLinkLocalUnicast() || url.Host == "fd00:ec2::254" || strings.HasPrefix(url.Host+".", "metadata.") {
		return "", refusal("the URL may lead to a cloud's metadata service")
	}
	origin := url.Scheme + "://" + net.JoinHostPort(url.Host, strconv.Itoa(url.Port))
	if url.Scheme == "https" {
		return strings.TrimSuffix(origin, ":443"), nil
	}
	return strings.TrimSuffix(origin, ":80"), nil
}
