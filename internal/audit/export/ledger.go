package export

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"io"
	"slices"

	"github.com/approvald/approvald/internal/audit"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

const (
	ledgerBuckets = 1 << 18
	// maxSuspects bounds the memory of the search for a fault.
	maxSuspects = 1 << 16
)

// contentID covers the subject too, so that one approval's erasure cannot account for another's content.
type contentID [sha256.Size]byte

func identify(subject string, hash []byte) contentID {
	return sha256.Sum256(slices.Concat(hash, []byte(subject)))
}

// A posting says that an entry lacks a content (+1), or that an erasure accounts for it (-1).
type posting struct {
	content contentID
	amount  int32
}

func postings(entry *audit.Entry, post func(posting)) error {
	if len(entry.ContentHash) > 0 && entry.Content.Body == nil && !entry.Withheld {
		post(posting{identify(entry.Subject, entry.ContentHash), +1})
	}
	if entry.Type != audit.EventErased {
		return nil
	}
	listed := entry.Details.Get("content_hashes")
	if listed.Kind() != rawjson.Array {
		return errors.New("it is an erasure with no list of content_hashes")
	}
	for _, element := range listed.Elements() {
		hash, ok := decodeHex(nil, element, sha256.Size)
		if !ok {
			return errors.New("its content_hashes has something that is not a hash")
		}
		post(posting{identify(entry.Subject, hash), -1})
	}
	return nil
}

// ledger matches missing contents with erasures in constant memory. It sums a keyed hash of each,
// and the key is new for every run, so no file can be made to cancel by design. Summing in buckets
// narrows the search for a fault.
type ledger struct {
	key         [16]byte
	buckets     []bucket
	maxSuspects int
}

type bucket struct {
	sum     uint64
	missing int32
	// overdrawn means that an erasure came before anything in the bucket was missing.
	overdrawn bool
}

func (b bucket) isUnbalanced() bool { return b != bucket{} }

func newLedger(buckets, maxSuspects int) *ledger {
	l := &ledger{buckets: make([]bucket, buckets), maxSuspects: maxSuspects}
	_, _ = rand.Read(l.key[:]) // It never fails.
	return l
}

func (l *ledger) locate(content contentID) (index int, weight uint64) {
	keyed := sha256.Sum256(slices.Concat(l.key[:], content[:]))
	return int(binary.LittleEndian.Uint32(keyed[:]) % uint32(len(l.buckets))), binary.LittleEndian.Uint64(keyed[8:])
}

func (l *ledger) post(p posting) {
	index, weight := l.locate(p.content)
	b := &l.buckets[index]
	b.sum += weight * uint64(p.amount)
	b.missing += p.amount
	b.overdrawn = b.overdrawn || b.missing < 0
}

func (l *ledger) balances() bool { return !slices.ContainsFunc(l.buckets, bucket.isUnbalanced) }

// findFault names the first entry that unbalanced the ledger. If there are so many suspects that
// none of those it can hold is guilty, it settles for the first in one bucket.
func (l *ledger) findFault(ctx context.Context, r io.Reader) error {
	const unnamed = "content was removed with no erasure, or an erasure lists content that was not removed"
	first := slices.IndexFunc(l.buckets, bucket.isUnbalanced)
	for _, isSuspect := range []func(int) bool{
		func(index int) bool { return l.buckets[index].isUnbalanced() },
		func(index int) bool { return index == first },
	} {
		if !rewind(r) {
			return errors.New(unnamed + "; verify a file, not a pipe, to have the entry named")
		}
		if err := l.search(interruptible{ctx, r}, isSuspect); err != nil {
			return err
		}
	}
	return errors.New(unnamed)
}

func rewind(r io.Reader) bool {
	seeker, ok := r.(io.Seeker)
	if !ok {
		return false
	}
	_, err := seeker.Seek(0, io.SeekStart)
	return err == nil
}

func (l *ledger) search(r io.Reader, isSuspect func(index int) bool) error {
	var reader entryReader
	found := suspects{missingAt: map[contentID][]int64{}, limit: l.maxSuspects}
	err := eachLine(r, func(_ int64, line []byte) error {
		if isBlank(line) || isCheckpointLine(line) {
			return nil
		}
		entry, err := reader.read(line)
		if err != nil {
			return errors.New("it changed while it was being read")
		}
		return postings(entry, func(p posting) {
			if index, _ := l.locate(p.content); isSuspect(index) {
				found.post(p, entry.Seq)
			}
		})
	})
	if err != nil {
		return err
	}
	return found.firstFault()
}

// suspects matches postings exactly, until it is full. From then on it only clears those it has.
type suspects struct {
	missingAt    map[contentID][]int64
	held, limit  int
	full         bool
	falseErasure int64
}

func (s *suspects) post(p posting, seq int64) {
	switch open := s.missingAt[p.content]; {
	case p.amount > 0:
		if s.full = s.full || s.held == s.limit; !s.full {
			s.missingAt[p.content] = append(open, seq)
			s.held++
		}
	case len(open) > 0:
		s.missingAt[p.content] = open[1:]
		if len(open) == 1 {
			delete(s.missingAt, p.content)
		}
		s.held--
	case !s.full && s.falseErasure == 0:
		s.falseErasure = seq
	}
}

func (s *suspects) firstFault() error {
	first := s.falseErasure
	reason := "it is an erasure of content that no earlier entry lacks"
	for _, open := range s.missingAt {
		if first == 0 || open[0] < first {
			first = open[0]
			reason = "its content was removed, and no later erasure accounts for that"
		}
	}
	if first == 0 {
		return nil
	}
	return entryFault(first, reason)
}
