//go:build e2e

package harness

import (
	"io"
	"net"
	"testing"

	"github.com/approvald/approvald/test/kit/expect"
)

// relayTo returns a TCP address on loopback whose connections lead to a Unix socket.
//
// It is for a program that cannot say which port it got for port 0. A port that was picked for it
// and released could be taken by another test first; this one is held until the test ends.
func relayTo(t testing.TB, socket string) (address string) {
	t.Helper()
	listener := expect.Must(net.Listen("tcp", "127.0.0.1:0"))(t)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go relay(client, socket)
		}
	}()
	return listener.Addr().String()
}

// relay ends both connections when either ends.
func relay(client net.Conn, socket string) {
	defer func() { _ = client.Close() }()
	server, err := net.Dial("unix", socket)
	if err != nil {
		return
	}
	go func() {
		_, _ = io.Copy(server, client)
		_ = server.Close()
	}()
	_, _ = io.Copy(client, server)
}
