package suggest

import (
	"fmt"
	"strings"

	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/internal/policy/inspect"
)

// splitByHost holds the scheme and the port too, since another port is another service.
func (g group) splitByHost(arg *argument) []group {
	parts := g.splitByKey(arg, originKey, nil)
	for _, part := range parts {
		t := &part.terms[len(part.terms)-1]
		origin := strings.Fields(t.operands[0])
		t.operands = []string{quote(origin[0])}
		t.test = func(argument string, hosts []string) string {
			url := "url(" + argument + ")"
			return and(isAmong(url+".host", hosts), fmt.Sprintf("%[1]s.scheme == %[2]s && %[1]s.port == %[3]s", url, quote(origin[1]), origin[2]))
		}
	}
	return parts
}

func originKey(value rawjson.Value) string {
	url, err := inspect.ParseURL(string(value.Text()))
	if err != nil || url.Host == "" {
		return ""
	}
	return fmt.Sprintf("%s %s %d", url.Host, url.Scheme, url.Port)
}
