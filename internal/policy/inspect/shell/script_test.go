package shell

import (
	"slices"
	"testing"
)

func mustParse(t *testing.T, text string) *Script {
	t.Helper()
	script, err := Parse(text)
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return script
}

func TestWordsSayHowMuchIsKnown(t *testing.T) {
	for text, want := range map[string]Word{
		`a\ "b\"\c"'d'`: {Text: `a b"\cd`},
		`$'a\tb'`:       {Text: "a\tb"},
		`'*'\?`:         {Text: "*?"},
		`a[`:            {Text: "a["},
		`HEAD~1`:        {Text: "HEAD~1"},
		`--x=~`:         {Text: "--x=~"},
		`"a*"/*.[ch]`:   {Kind: Glob, Text: `a\*/*.[ch]`, Splits: true},
		`a/"$x"b`:       {Kind: Unknown, Text: "a/"},
		`a/$x`:          {Kind: Unknown, Text: "a/", Splits: true},
		`"$@"`:          {Kind: Unknown, Splits: true},
		`~/x`:           {Kind: Unknown},
		`if=~/x`:        {Kind: Unknown, Text: "if="},
	} {
		got := mustParse(t, "ls "+text).Steps[0].Words[1]
		if got.Kind != want.Kind || got.Text != want.Text || got.Splits != want.Splits {
			t.Errorf("%s is %+v, want %+v", text, got, want)
		}
	}
}

func TestStepsSayHowTheyWereReached(t *testing.T) {
	steps := mustParse(t, "{ a | x=1 sudo b; } >out 2>&1 <<'EOF'\ntext\nEOF").Steps
	if len(steps) != 4 {
		t.Fatalf("got %d steps, want 4", len(steps))
	}
	group, a, sudo, b := steps[0], steps[1], steps[2], steps[3]
	want := []Redirect{{Write, literal("out")}, {Duplicate, literal("1")}, {Document, literal("text\n")}}
	if !group.Transparent || !slices.Equal(group.Redirects, want) {
		t.Errorf("the group is %+v", group)
	}
	if a.Stdin != FromDocument || a.Via != nil || a.Launches {
		t.Errorf("a is %+v", a)
	}
	if !sudo.Launches || !slices.Equal(sudo.Assigns, []string{"x"}) || b.Via != sudo || b.Stdin != FromPipe || b.Program() != "b" {
		t.Errorf("sudo is %+v and b is %+v", sudo, b)
	}
}

func TestDirsFollowCd(t *testing.T) {
	for text, want := range map[string][]string{
		`here`:                                   {"."},
		`cd a && cd ../b && here`:                {"a/../b"},
		`cd a; cd /b; here`:                      {".", "/b", "a"},
		`cd a || here`:                           {"."},
		`cd a && cd b || here`:                   {".", "a"},
		`! cd a || here`:                         {"a"},
		`cd a || exit 1; here`:                   {"a"},
		`(cd a); sh -c 'cd b'; cd c & here`:      {"."},
		`cd a | ls; here`:                        {"."},
		`ls | cd a; here`:                        {".", "a"},
		`if cd a; then here; fi`:                 {"a"},
		`cd a && bash -c 'cd b && here'`:         {"a/b"},
		`command cd a; here`:                     {".", "a"},
		`while ls; do ls; done; here`:            {"."},
		`while ls; do here; cd a; done`:          nil,
		`while ls; do cd a && break; done; here`: nil,
		`cd "$x" && here`:                        nil,
		`cd && here`:                             nil,
		`cd - && here`:                           nil,
		`pushd a; here`:                          nil,
		`eval 'cd a'; here`:                      nil,
		`f() { cd a; }; f; here`:                 nil,
		`env -C a here`:                          nil,
		`find . -execdir here {} +`:              nil,
	} {
		steps := mustParse(t, text).Steps
		step := steps[slices.IndexFunc(steps, func(step *Step) bool { return step.Program() == "here" })]
		if got := slices.Sorted(slices.Values(step.Dirs)); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}
