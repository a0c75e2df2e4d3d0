// Command gendocs writes the manual's reference pages for commands and settings from the program's
// own help, so that the two cannot disagree. `go generate ./internal/cli` runs it. It is no part of
// the released program, and its output does not depend on the machine or the environment.
package main

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"text/template"

	"github.com/approvald/approvald/internal/cli"
)

//go:embed *.tmpl
var templates embed.FS

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "gendocs:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) != 1 {
		return errors.New("give the folder to write the pages to")
	}
	pages, err := render()
	if err != nil {
		return err
	}
	for name, content := range pages {
		if err := os.WriteFile(filepath.Join(args[0], name), content, 0o644); err != nil {
			return err
		}
	}
	return nil
}

// render returns each page by its file's name.
func render() (map[string][]byte, error) {
	layouts, err := template.New("").Funcs(template.FuncMap{"prose": prose, "cell": cell, "anchor": anchor}).ParseFS(templates, "*.tmpl")
	if err != nil {
		return nil, err
	}
	root := cli.Root()
	settings := collectSettings(root)
	pages := map[string][]byte{}
	for name, data := range map[string]any{"cli.md": newManual(root, settings), "settings.md": &settingsPage{left: settings}} {
		var page bytes.Buffer
		if err := layouts.ExecuteTemplate(&page, name+".tmpl", data); err != nil {
			return nil, err
		}
		pages[name] = page.Bytes()
	}
	return pages, nil
}
