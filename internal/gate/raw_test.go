package gate_test

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/test/kit/expect"
	"github.com/approvald/approvald/test/kit/servertest"
	"github.com/approvald/approvald/test/kit/transcript"
)

// rawClient speaks over stdio what the Go SDK's client cannot, or would not.
type rawClient struct {
	t       *testing.T
	out     io.Writer
	heard   transcript.Buffer
	answers chan rawjson.Value
	meta    string
	lastID  int
}

type rawAnswer struct{ rawjson.Value }

func (a rawAnswer) String() string { return string(a.Value) }

func (a rawAnswer) text(path ...string) string { return string(a.Get(path...).Text()) }

func (ws *gateWorkspace) raw(yaml, revision, capabilities string) *rawClient {
	in, out := ws.pipes(yaml)
	c := &rawClient{t: ws.T, out: out, answers: make(chan rawjson.Value, 100)}
	go func() {
		for lines := bufio.NewScanner(io.TeeReader(in, &c.heard)); lines.Scan(); {
			if message, _ := rawjson.Parse(lines.Bytes()); message.Get("method") == nil {
				c.answers <- message
			}
		}
	}()
	if revision == current {
		c.meta = fmt.Sprintf(`"_meta":{"io.modelcontextprotocol/protocolVersion":%q,"io.modelcontextprotocol/clientCapabilities":%s,`+
			`"io.modelcontextprotocol/clientInfo":{"name":"raw","version":"1"}}`, revision, capabilities)
		return c
	}
	c.ask("initialize", fmt.Sprintf(`"protocolVersion":%q,"capabilities":%s,"clientInfo":{"name":"raw","version":"1"}`, revision, capabilities))
	c.send(`{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	return c
}

func (c *rawClient) send(line string) { expect.Must(io.WriteString(c.out, line+"\n"))(c.t) }

// ask takes the members of the params, without their braces.
func (c *rawClient) ask(method, members string) rawAnswer {
	c.t.Helper()
	c.lastID++
	c.send(fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":%q,"params":{%s}}`, c.lastID, method, strings.Trim(members+","+c.meta, ",")))
	select {
	case answer := <-c.answers:
		return rawAnswer{answer}
	case <-time.After(servertest.Patience):
		c.t.Fatalf("%s got no answer", method)
		return rawAnswer{}
	}
}
