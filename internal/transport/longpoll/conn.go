package longpoll

import (
	"bufio"
	"errors"
	"net"
	"slices"
)

// resumedConn is a connection with the bytes that were read from it ahead of the server.
type resumedConn struct {
	net.Conn
	ahead []byte
}

func resume(socket net.Conn, buffered *bufio.Reader) *resumedConn {
	conn, parkedBefore := socket.(*resumedConn)
	if !parkedBefore {
		conn = &resumedConn{Conn: socket}
	}
	unread, _ := buffered.Peek(buffered.Buffered())
	conn.ahead = slices.Concat(unread, conn.ahead)
	return conn
}

// awaitMore reports true when the caller sends more, and false when the connection ends.
func (c *resumedConn) awaitMore() bool {
	if len(c.ahead) == 0 {
		next := make([]byte, 1)
		count, _ := c.Conn.Read(next)
		c.ahead = next[:count]
	}
	return len(c.ahead) > 0
}

func (c *resumedConn) Read(into []byte) (int, error) {
	if len(c.ahead) == 0 {
		return c.Conn.Read(into)
	}
	count := copy(into, c.ahead)
	c.ahead = c.ahead[count:]
	return count, nil
}

// CloseWrite lets the server get an error reply through before it drops an unread body.
func (c *resumedConn) CloseWrite() error {
	if socket, ok := c.Conn.(interface{ CloseWrite() error }); ok {
		return socket.CloseWrite()
	}
	return errors.ErrUnsupported
}
