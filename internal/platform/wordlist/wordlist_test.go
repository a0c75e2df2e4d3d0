package wordlist_test

import (
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/platform/wordlist"
)

func TestOnlyAWholeWordIsInAList(t *testing.T) {
	for word, want := range map[string]bool{"rm": true, "rmdir": true, "dd": true, "r": false, "dir": false, "rm rmdir": false, "": false, " ": false} {
		if got := wordlist.Has("rm rmdir\n\tdd", word); got != want {
			t.Errorf("%q: got %v", word, got)
		}
	}
}

func TestSplit(t *testing.T) {
	for text, want := range map[string]string{
		"filePath": "file path", "--file-path": "file path", "runSQLQuery": "run sql query", "USDAmount": "usd amount", "userIDs": "user ids", "v2": "v",
	} {
		if got := strings.Join(wordlist.Split(text), " "); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestNames(t *testing.T) {
	name := wordlist.Split("deleteFiles")
	if !name.Mentions("drop delete") || name.EndsIn("delete") || !name.EndsIn("file") || !name.Is("deletefiles") || name.Is("delete") {
		t.Errorf("%q is misread", name)
	}
}
