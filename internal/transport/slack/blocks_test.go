package slack

import (
	"math/rand/v2"
	"strings"
	"testing"

	slackapi "github.com/slack-go/slack"

	"github.com/approvald/approvald/internal/platform/display"
)

func TestBoxesAreShortAndLoseNothing(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"word", " ", "\t", "漢字", "\u202e", strings.Repeat("x", 450), "\n"}
	oneLine := strings.NewReplacer("\n", "")
	for range 500 {
		var text strings.Builder
		for range random.IntN(60) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		want := display.Text(text.String())
		blocks, ok := boxes(want)
		var got string
		for _, block := range blocks {
			var shown string
			for _, span := range block.(*slackapi.RichTextBlock).Elements[0].(*slackapi.RichTextPreformatted).Elements {
				shown += span.(*slackapi.RichTextSectionTextElement).Text
			}
			if got += shown; shown == "" || strings.Count(shown, "\n") >= rowsPerBox || len([]rune(shown)) > rowsPerBox*(runesPerRow+1) {
				t.Fatalf("got the box %q", shown)
			}
		}
		if !ok || oneLine.Replace(got) != oneLine.Replace(want.String()) {
			t.Fatalf("got %q from %q", got, want)
		}
	}
}
