package admin

import (
	"fmt"
	"io"
	"os"
	"sync/atomic"
	"time"

	"golang.org/x/term"
)

const redrawEvery = 100 * time.Millisecond

// exportProgress keeps one line of a terminal up to date.
type exportProgress struct {
	terminal io.Writer
	total    atomic.Int64
	done     int64
	drawnAt  time.Time
}

// newExportProgress stays quiet if the export itself goes to the terminal, where the two would mix.
func newExportProgress(stderr, stdout io.Writer) *exportProgress {
	if writesToTerminal(stderr) && !writesToTerminal(stdout) {
		return &exportProgress{terminal: stderr}
	}
	return new(exportProgress)
}

func writesToTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func (p *exportProgress) advance(done int64) {
	if p.done = done; p.terminal != nil && time.Since(p.drawnAt) >= redrawEvery {
		p.draw("")
	}
}

func (p *exportProgress) finish() {
	if !p.drawnAt.IsZero() {
		p.draw("\n")
	}
}

func (p *exportProgress) draw(ending string) {
	p.drawnAt = time.Now()
	total := max(p.total.Load(), p.done)
	_, _ = fmt.Fprintf(p.terminal, "\rExported %d of %d events (%d%%)%s", p.done, total, 100*p.done/total, ending)
}
