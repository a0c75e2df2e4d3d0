package similar

import (
	"strings"

	"github.com/approvald/approvald/internal/platform/wordlist"
)

// readDownload returns the URLs that curl or wget fetches. It accepts only options that send nothing and
// write no file, so the request is a GET or a HEAD whose answer is printed.
func readDownload(words []string) ([]string, error) {
	const errSends refusal = "the command may send data, save a file or reach another host"
	switches := "--silent --show-error --fail --include --head --verbose --compressed --location"
	letters := "sSfiIvL"
	if words[0] == "wget" {
		switches = "-q --quiet -O- -qO- --spider"
		letters = ""
		if !wordlist.HasAny("-O- -qO- --spider", words) {
			return nil, errSends
		}
	}
	var urls []string
	for i := 1; i < len(words); i++ {
		word := words[i]
		short, isOption := strings.CutPrefix(word, "-")
		switch {
		case wordlist.Has(switches, word), isOption && short != "" && strings.Trim(short, letters) == "":
		case words[0] == "curl" && i+1 < len(words) && isHarmlessCurlSetting(word, words[i+1]):
			i++
		case isOption:
			return nil, errSends
		default:
			urls = append(urls, word)
		}
	}
	if len(urls) == 0 {
		return nil, errSends
	}
	return urls, nil
}

func isHarmlessCurlSetting(option, value string) bool {
	switch option {
	case "-X", "--request":
		return value == "GET"
	case "-m", "--max-time", "--connect-timeout", "--retry":
		return strings.Trim(value, "0123456789.") == ""
	case "-H", "--header":
		header, _, _ := strings.Cut(strings.ToLower(value), ":")
		return (header == "accept" || header == "content-type") && !strings.ContainsAny(value, "\r\n")
	case "-o", "--output":
		return value == "/dev/null"
	case "-w", "--write-out":
		return strings.TrimSuffix(value, `\n`) == "%{http_code}"
	}
	return false
}
