//go:build e2e

package access

import (
	"flag"
	"regexp"
	"testing"
)

var (
	seed   = flag.Uint64("seed", 1, "the seed of the generated commands")
	rounds = flag.Int("rounds", 8, "how many generated commands to run for each program")
)

func TestWhatIsWithinStaysWithinUnderBash(t *testing.T) {
	s := newScratch(t)
	g := newGenerator(t, s, *seed)
	// tail -f never ends, and a mode that locks the owner out would stop the snapshot.
	unusable := regexp.MustCompile(`(head|tail) (.* )?-\w*[fF]|chmod [^']|chmod '-x'`)
	ran := map[verdict]int{}
	for _, program := range g.programs {
		for left, tries := *rounds, 0; left > 0; tries++ {
			if tries > 20_000**rounds {
				t.Fatalf("hardly any command of %s is allowed", program)
			}
			command := g.command(program)
			claimed := judge(t, command, s.project, "")
			if claimed != onlyReads && claimed != writes || unusable.MatchString(command) {
				continue
			}
			left--
			observed, evidence := s.observe(t, command)
			ran[observed]++
			if observed != onlyReads && observed != claimed {
				t.Errorf("%q: %s by its text, but %s", command, claimed, evidence)
			}
		}
	}
	t.Log(ran)
	if ran[onlyReads] == 0 || ran[writes] == 0 {
		t.Errorf("the commands were not of both kinds: %v", ran)
	}
}

// This shows both that these traps are real, and that the scratch folder would catch a mistake.
func TestWhatIsRefusedDoesEscapeUnderBash(t *testing.T) {
	s := newScratch(t)
	for _, command := range []string{
		"cat self/../canary",
		"cd missing; cat ../canary",
		"ls ..",
		"sort -o ../new a.txt",
		"uniq a.txt ../new",
		"sed -n 'w ../new' a.txt",
		`find . -name a.txt -exec launch \;`,
		`awk '{print | "launch"}' a.txt`,
		"git log --grep -q --grep --output=../new",
		"git diff ../canary a.txt",
		`printf '[diff]\nexternal = launch\n' >> .git/config; git diff`,
		`mkdir sub/refs sub/objects; echo 'ref: refs/heads/a' > sub/HEAD; cd sub
		printf '[core]\nrepositoryformatversion = 0\nworktree = .\nfsmonitor = launch\n' > config; git status`,
	} {
		if claimed := judge(t, command, s.project, ""); claimed != refused {
			t.Errorf("%q: %s", command, claimed)
		}
		if observed, _ := s.observe(t, command); observed != refused {
			t.Errorf("%q did not escape", command)
		}
	}
}
