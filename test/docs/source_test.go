package docs

import "testing"

func TestCodeThatIsShownWholeMatchesItsFile(t *testing.T) {
	checked := 0
	for _, page := range readPages(t) {
		for _, block := range page.blocks {
			name, ok := block.options["source"]
			if !ok {
				continue
			}
			checked++
			if block.text != readFile(t, name) {
				t.Errorf("%s differs from %s", block.place, name)
			}
		}
	}
	if checked == 0 {
		t.Error("no block has the option source, not even the tutorial's agent")
	}
}
