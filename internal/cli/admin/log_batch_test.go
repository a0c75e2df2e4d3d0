package admin

import (
	"errors"
	"strings"
	"testing"
)

type writes struct {
	got    chan string
	broken bool
}

func (w *writes) Write(data []byte) (int, error) {
	if w.broken {
		w.broken = false
		return 0, errors.New("the disk is full")
	}
	w.got <- string(data)
	return len(data), nil
}

func TestTheLogComesInWholeLinesUnaskedAndOutlivesAFailure(t *testing.T) {
	out := &writes{got: make(chan string, 100), broken: true}
	log := newLogBatcher(out)
	_, _ = log.Write([]byte("lost\n"))
	log.flush()

	var want, got string
	for _, size := range []int{10, 3000, 3000, 9000, 10} {
		line := strings.Repeat("x", size) + "\n"
		want += line
		if _, err := log.Write([]byte(line)); err != nil {
			t.Fatal(err)
		}
	}
	for len(got) < len(want) {
		if got += <-out.got; !strings.HasSuffix(got, "\n") {
			t.Fatalf("a line was split after %d bytes", len(got))
		}
	}
	if got != want {
		t.Errorf("got %d bytes, want %d", len(got), len(want))
	}
}
