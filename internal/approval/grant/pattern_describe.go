package grant

import (
	"strconv"

	"github.com/approvald/approvald/internal/platform/display"
	"github.com/approvald/approvald/internal/platform/shorten"
	"github.com/approvald/approvald/internal/platform/wordlist"
)

// Describe says what the pattern covers, as a noun phrase such as
// `calls of "send_email" with any "subject" or "body" and the call's other arguments unchanged`.
// Nothing is covered that it does not say.
func (p Pattern) Describe(tool string) string {
	phrase := "calls of " + quote(tool)
	switch {
	case len(p.Programs) > 0:
		phrase += " that run " + p.describeCommand()
	case p.Folder != "":
		phrase += " on files directly in " + describeFolder(p.Folder) + " (except hidden files and keys)"
	case len(p.Origins) > 0:
		phrase += " for any address on " + anyOf(p.Origins, quote)
	}
	var others []string
	if len(p.Free) > 0 {
		others = append(others, "any "+anyOf(p.Free, quote))
	}
	if p.Rest != "" {
		others = append(others, "the call's other arguments unchanged")
	}
	if len(others) == 0 {
		return phrase
	}
	if len(p.Programs) > 0 {
		phrase += ","
	}
	return phrase + " with " + wordlist.Join(others, "and")
}

func (p Pattern) describeCommand() string {
	var bounds []string
	add := func(what string, places []string, describe func(string) string) {
		if len(places) > 0 {
			bounds = append(bounds, what+" "+anyOf(places, describe))
		}
	}
	add("reading files directly in", p.Reads, describeFolder)
	add("searching everything in", p.Trees, describeFolder)
	add("writing files directly in", p.Writes, describeFolder)
	add("saving output to", p.Outputs, quote)
	add("using any address on", p.Origins, quote)

	phrase := anyOf(p.Programs, Program.describe)
	if p.Activation != "" {
		phrase += " after " + quote(p.Activation)
	}
	if len(bounds) > 0 {
		phrase += ", " + wordlist.Join(bounds, "and")
	} else if p.Programs[0].Takes == Files {
		phrase += ", using no file"
	}
	return phrase + ` (alone or with harmless steps such as "echo" and "timeout")`
}

func (p Program) describe() string {
	phrase := quote(p.Words)
	if p.Takes == Reading {
		phrase = `plain readers such as "cat"`
	}
	if p.In != "" {
		phrase += " in " + quote(p.In)
	}
	switch p.Takes {
	case AnyArguments:
		return phrase + " with any arguments"
	case ArgumentsAndInput:
		return phrase + " with any arguments and input"
	case Options:
		return phrase + " with ordinary options"
	case Packages:
		return phrase + " for any packages in its registry"
	case URLs:
		return phrase + " for GET or HEAD requests"
	}
	return phrase
}

func describeFolder(folder string) string {
	if folder == "." {
		return "the working folder"
	}
	return quote(folder)
}

// quote keeps an agent's text from reading as part of the sentence.
func quote(text string) string {
	return strconv.Quote(display.Line(shorten.Characters(text, maxQuoted)).String())
}

func anyOf[T any](items []T, describe func(T) string) string {
	phrases := make([]string, len(items))
	for i, item := range items {
		phrases[i] = describe(item)
	}
	return wordlist.Join(phrases, "or")
}
