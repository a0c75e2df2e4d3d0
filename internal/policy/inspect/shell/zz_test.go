package shell

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestZZ(t *testing.T) {
	b, _ := os.ReadFile("/work/shared/traffic/commands.jsonl")
	n, u := 0, 0
	p := mustPrefixes(t, "rm", "git push")
	by := map[string][]string{}
	for l := range strings.Lines(string(b)) {
		var c struct{ Command string }
		json.Unmarshal([]byte(l), &c)
		n++
		s, err := Parse(c.Command)
		if err == nil {
			_, err = s.Runs(p)
		}
		if err != nil {
			u++
			by[err.Error()] = append(by[err.Error()], c.Command)
		}
	}
	fmt.Println(n, u)
	for k, v := range by {
		fmt.Println("##", len(v), k)
		for i, c := range v {
			if i < 12 {
				fmt.Printf("   %.170q\n", c)
			}
		}
	}
}
