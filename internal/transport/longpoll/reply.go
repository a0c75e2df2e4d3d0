package longpoll

import (
	"bytes"
	"io"
	"net/http"
	"time"
)

// reply is an http.ResponseWriter that gathers a whole response, to send in one write.
type reply struct {
	header http.Header
	status int
	body   bytes.Buffer
	// last means that the connection closes after it.
	last bool
}

func (r *reply) Header() http.Header { return r.header }

func (r *reply) WriteHeader(status int) { r.status = status }

func (r *reply) Write(data []byte) (int, error) { return r.body.Write(data) }

func (r *reply) send(to io.Writer) error {
	r.header.Set("Date", time.Now().UTC().Format(http.TimeFormat))
	response := http.Response{
		StatusCode: r.status, ProtoMajor: 1, ProtoMinor: 1, Header: r.header, Close: r.last,
		ContentLength: int64(r.body.Len()), Body: io.NopCloser(&r.body),
	}
	const roomForHeader = 512
	wire := bytes.NewBuffer(make([]byte, 0, roomForHeader+r.body.Len()+bytes.MinRead))
	if err := response.Write(wire); err != nil {
		return err
	}
	r.body = bytes.Buffer{} // The connection may stay idle for long.
	_, err := wire.WriteTo(to)
	return err
}
