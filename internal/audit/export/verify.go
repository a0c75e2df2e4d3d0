package export

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"

	"github.com/go-jose/go-jose/v4"

	"github.com/approvald/approvald/internal/audit"
	"github.com/approvald/approvald/internal/platform/charset"
)

// Trust is what the verifier has from outside the file. Without it, whoever could rewrite the whole log
// could also sign it again.
type Trust struct {
	// Keys are those that may have signed. With none, each checkpoint's own key is taken on faith.
	Keys    []jose.JSONWebKey
	Earlier []Earlier
}

// Report describes an export that passed every check.
type Report struct {
	Checkpoint audit.Checkpoint
	// Contents were present and matched their hashes. Erased ones were absent, and accounted for.
	Contents, Erased int64
	// Withheld contents were left out for the policy's masks, and so were not checked.
	Withheld int64
	// Anchored is the highest seq that an earlier checkpoint vouches for.
	Anchored int64
}

// Fault is the first check that an export fails. Its text is safe to print.
type Fault struct {
	Line int64
	// Seq is the number of the entry that belongs on the line. It is zero for the checkpoint.
	Seq    int64
	Reason string
}

func (f *Fault) Error() string {
	if f.Seq == 0 {
		return fmt.Sprintf("line %d: %s", f.Line, f.Reason)
	}
	return fmt.Sprintf("line %d, seq %d: %s", f.Line, f.Seq, f.Reason)
}

// entryFault relies on the entries being numbered like the lines.
func entryFault(seq int64, reason string) *Fault { return &Fault{seq, seq, reason} }

// Verify checks an export from its first entry to its checkpoint. It reads r once, and again only
// to name an entry whose content is unaccounted for, which needs r to be an io.Seeker.
func Verify(ctx context.Context, r io.Reader, trust Trust) (*Report, error) {
	return verifyWith(ctx, r, trust, newLedger(ledgerBuckets, maxSuspects))
}

func verifyWith(ctx context.Context, r io.Reader, trust Trust, erasures *ledger) (*Report, error) {
	v := verifier{trust: trust, head: audit.Head{Hash: make([]byte, sha256.Size)}, erasures: erasures, hashAt: map[int64]string{}}
	for _, earlier := range trust.Earlier {
		v.hashAt[earlier.Seq] = ""
	}
	v.hashAt[0] = hex.EncodeToString(v.head.Hash)

	if err := eachLine(interruptible{ctx, r}, v.line); err != nil {
		return nil, err
	}
	switch {
	case !v.ended && v.head.Seq == 0:
		return nil, errors.New("it is empty; the export that made it may have failed")
	case !v.ended:
		return nil, &Fault{Line: v.head.Seq + 1, Reason: fmt.Sprintf("there is no checkpoint after seq %d: the export is cut off", v.head.Seq)}
	}
	if err := v.checkEarlier(); err != nil {
		return nil, err
	}
	if !v.erasures.balances() {
		return nil, v.erasures.findFault(ctx, r)
	}
	return &v.report, nil
}

type verifier struct {
	trust    Trust
	reader   entryReader
	head     audit.Head
	erasures *ledger
	// hashAt collects the chain's hashes at the numbers that earlier checkpoints name.
	hashAt map[int64]string
	report Report
	ended  bool
	blank  bool
}

func (v *verifier) line(number int64, line []byte) error {
	switch {
	case isBlank(line):
		v.blank = true
	case v.ended:
		return &Fault{Line: number, Reason: "it follows the checkpoint, so nothing vouches for it"}
	case v.blank:
		return entryFault(v.head.Seq+1, "it is blank")
	case isCheckpointLine(line):
		v.ended = true
		return v.end(number, line)
	case number == 1 && bytes.IndexByte(line, 0) >= 0: // The wrong kind of file, and not a chain that was changed.
		return errNotUTF8
	case number == 1 && bytes.HasPrefix(bytes.TrimLeft(line, `"`+charset.Mark), []byte("seq")):
		return errors.New("it is CSV, which is for reading and cannot be verified; export with --format jsonl")
	default:
		if err := v.entry(line); err != nil {
			return entryFault(number, err.Error())
		}
	}
	return nil
}

func (v *verifier) entry(line []byte) error {
	entry, err := v.reader.read(line)
	if err != nil {
		return err
	}
	if err := v.checkLink(entry); err != nil {
		return err
	}
	switch {
	case entry.Content.Body != nil:
		v.report.Contents++
		if !bytes.Equal(entry.Content.Hash(), entry.ContentHash) {
			return errors.New("its content differs from what was recorded")
		}
	case entry.Withheld:
		v.report.Withheld++
	case len(entry.ContentHash) > 0:
		v.report.Erased++
	}
	v.head = audit.Head{Workspace: entry.Workspace, Seq: entry.Seq, Hash: append(v.head.Hash[:0], entry.Hash...)}
	if _, wanted := v.hashAt[entry.Seq]; wanted {
		v.hashAt[entry.Seq] = hex.EncodeToString(entry.Hash)
	}
	return postings(entry, v.erasures.post)
}

func (v *verifier) checkLink(entry *audit.Entry) error {
	switch {
	case entry.Seq != v.head.Seq+1:
		return fmt.Errorf("seq %d is in its place: an entry was removed, repeated or moved", entry.Seq)
	case !bytes.Equal(entry.ComputeHash(), entry.Hash):
		return errors.New("its fields do not match its hash: it was changed")
	case !bytes.Equal(entry.PrevHash, v.head.Hash):
		return errors.New("its prev_hash is not the hash before it: it or the entry before it was replaced")
	case entry.Seq > 1 && entry.Workspace != v.head.Workspace:
		return fmt.Errorf("it is of workspace %s, not %s", quote(entry.Workspace), quote(v.head.Workspace))
	}
	return nil
}

func (v *verifier) end(number int64, line []byte) error {
	checkpoint, err := readLastLine(line, v.trust.Keys)
	switch {
	case err != nil:
		return &Fault{Line: number, Reason: "the checkpoint does not hold: " + err.Error()}
	case checkpoint.Seq > v.head.Seq:
		return entryFault(number, fmt.Sprintf("it is missing: the checkpoint is of seq %d", checkpoint.Seq))
	case checkpoint.Seq < v.head.Seq:
		return entryFault(max(checkpoint.Seq, 0)+1, fmt.Sprintf("it was added: the checkpoint is of seq %d", checkpoint.Seq))
	case v.head.Seq > 0 && checkpoint.Workspace != v.head.Workspace:
		return &Fault{Line: number, Reason: "the checkpoint is of another workspace, " + quote(checkpoint.Workspace)}
	case checkpoint.Hash != hex.EncodeToString(v.head.Hash):
		return &Fault{max(v.head.Seq, 1), v.head.Seq, "its hash is not the one that the checkpoint signs: the chain was rewritten here or earlier"}
	}
	v.report.Checkpoint = checkpoint
	return nil
}

// interruptible stops reading when its context ends.
type interruptible struct {
	ctx context.Context
	r   io.Reader
}

func (i interruptible) Read(into []byte) (int, error) {
	if err := i.ctx.Err(); err != nil {
		return 0, err
	}
	return i.r.Read(into)
}
