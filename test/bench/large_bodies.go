package main

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"
)

// largeBytes leaves room in a body of 4 MiB for what surrounds the value.
const largeBytes = 4<<20 - 64<<10

// largeBody is one way to spend a body's size.
type largeBody struct {
	name string
	// members are the request's, apart from its ids.
	members func() string
	policy  string
	// answer is the inbox's form, filled in.
	answer string
	// copies is how often it is asked, or 0 for the usual number.
	copies int
}

const (
	editNote     = "a0-type=edit&a0-edit-0=changed"
	chooseOption = "a0-type=respond&a0-option=0"
	noteSchema   = `,"args_schema":{"properties":{"note":{"type":"string"}}}`
)

// ruleWith is a policy whose one rule shows the arguments in Slack.
func ruleWith(member string) string {
	return `{"rules":[{"name":"r","effect":"review","decide_in_slack":true,` + member + `}]}`
}

// shape makes a JSON value of about so many bytes.
type shape func(size int) string

func listOf(element string) shape {
	return func(size int) string {
		return "[" + strings.Repeat(element+",", size/(len(element)+1)-1) + element + "]"
	}
}

// share spends only so many hundredths of the size, where more would pass the limit on masks or on a schema's check.
func (s shape) share(percent int) shape {
	return func(size int) string { return s(size * percent / 100) }
}

func textOf(piece string) shape {
	return func(size int) string { return `"` + strings.Repeat(piece, size/len(piece)) + `"` }
}

func nested(depth int, open, closed string, leaf shape) shape {
	return func(size int) string {
		return strings.Repeat(open, depth) + leaf(size) + strings.Repeat(closed, depth)
	}
}

// distinct joins items that differ, each with a number in this base in place of the @.
func distinct(open, item, closed string, base int) shape {
	return func(size int) string {
		var out strings.Builder
		for i := int64(0); out.Len() < size; i++ {
			out.WriteString("," + strings.Replace(item, "@", strconv.FormatInt(i, base), 1))
		}
		return open + out.String()[1:] + closed
	}
}

// batch is so many actions, each with these members beside its name.
func batch(count int, members, config string) string {
	actions := make([]string, count)
	for i := range actions {
		actions[i] = `{"name":"t",` + members + `}`
	}
	return `"action_requests":[` + strings.Join(actions, ",") + `],` +
		`"review_configs":[{"action_name":"t","allowed_decisions":["approve","edit","reject","respond"]` + config + `}]`
}

func argsWith(data string) string {
	return `"args":{"note":"x","card":"4242424242424242","data":` + data + `}`
}

func largeBodies() []largeBody {
	maskPolicy := ruleWith(`"redact":["/card"]`)
	maskAllPolicy := ruleWith(`"redact":["/data/*"]`)
	readingPolicy := ruleWith(`"when":"size(args.data) > 0"`)
	loopingPolicy := ruleWith(`"when":"args.data != args.data || size(args.data) > 0"`)
	zeros := listOf("0")
	numbers := distinct("[", "@", "]", 10)
	manyKeys := distinct("{", `"@":0`, "}", 36)
	hidden := textOf("a\x7f")
	objects := listOf(`{"":{"":{"":{}}}}`)
	inArgs := func(name string, s shape, policy, config string) largeBody {
		return largeBody{name, func() string { return batch(1, argsWith(s(largeBytes)), config) }, policy, editNote, 0}
	}
	elsewhere := func(name, format string, s shape) largeBody {
		return largeBody{name, func() string { return strings.Replace(format, "@", s(largeBytes), 1) }, "", editNote, 0}
	}
	editFirst := editNote
	for i := 1; i < 256; i++ {
		editFirst += fmt.Sprintf("&a%d-type=approve", i)
	}
	shared := func(name string, s shape) largeBody {
		return largeBody{name, func() string { return batch(256, argsWith(s(largeBytes/256)), "") }, "", editFirst, 0}
	}
	options := listOf(hidden(58))(256 * 61)
	// Each action is stored with its own copy.
	schema := `,"args_schema":{"description":` + textOf("x")(16000) + `}`
	small := argsWith("0")
	question := elsewhere("question", `"interrupt":{"value":@},"dialect":"question","options":[1]`, zeros)
	option := elsewhere("option", `"interrupt":{"value":"Which?"},"dialect":"question","options":[@]`, hidden)
	question.answer = chooseOption
	option.answer = chooseOption
	// All of the arguments are pasted, a little shorter. With many keys the form has no other field.
	pasted := func(name string, s shape, policy, config string) largeBody {
		body := inArgs(name, s, policy, config)
		body.answer = "a0-type=edit&a0-edit-raw-all=" + url.QueryEscape(`{"card":"4242424242424242","data":`+s(largeBytes-1000)+`}`)
		return body
	}
	crowd := inArgs("32-of-zeros", zeros, "", "")
	crowd.copies = 32
	repeats := largeBody{"200-of-256-repeats", func() string { return batch(256, small, "") }, "", editFirst, 200}
	// Each zero in the result is a copy of the masked one.
	copies := elsewhere("mask-on-copies", batch(1, small+`,"stage":"after","result":{"note":"x","data":@}`, ""), zeros.share(19))
	copies.policy = ruleWith(`"redact":["/data"]`)
	// The list is sent back without its first element, so each of the others has moved.
	moved := inArgs("mask-beside-moved", numbers, maskPolicy, "")
	moved.answer = "a0-type=edit&a0-edit-2-all=" + url.QueryEscape("["+numbers(largeBytes)[len("[0,"):])
	return []largeBody{
		inArgs("zeros", zeros, "", ""),
		crowd,
		repeats,
		inArgs("lists-100-deep", nested(100, "[", "]", zeros), "", ""),
		inArgs("objects-to-the-limit", nested(123, `{"a":`, "}", zeros), "", ""),
		pasted("keys", manyKeys, "", ""),
		inArgs("empty-objects", listOf("{}"), "", ""),
		inArgs("newlines", textOf(`x\n\n\n`), "", ""),
		inArgs("angle-brackets", textOf("<"), "", ""),
		inArgs("hidden", hidden, "", ""),
		inArgs("all-hidden", textOf("\x7f"), "", ""),
		inArgs("right-to-left", textOf("א1\x7f"), "", ""),
		inArgs("widest-page", func(int) string { return `"א` + textOf("a\x7f")(255 << 10)[1:] }, "", ""),
		shared("256-zeros", zeros),
		shared("256-hidden", hidden),
		{"256-options", func() string { return batch(256, small+`,"options":`+options, "") }, "", editFirst, 0},
		{"256-schemas", func() string { return batch(256, argsWith(zeros((largeBytes-len(schema))/256)), schema) }, "", editFirst, 0},
		elsewhere("result", batch(1, small+`,"stage":"after","result":{"note":"x","data":@}`, ""), zeros),
		question,
		option,
		elsewhere("metadata", batch(1, small, "")+`,"metadata":{"data":@}`, zeros),
		elsewhere("context", batch(1, small, "")+`,"context":@`, hidden),
		elsewhere("description", batch(1, small+`,"description":@`, ""), hidden),
		inArgs("mask-beside-zeros", zeros, maskPolicy, ""),
		pasted("mask-beside-keys", manyKeys, maskPolicy, ""),
		inArgs("mask-beside-text", hidden, maskPolicy, ""),
		inArgs("mask-on-text", func(size int) string { return "[" + hidden(size) + "]" }, maskAllPolicy, ""),
		inArgs("mask-on-zeros", zeros.share(19), maskAllPolicy, ""),
		pasted("mask-on-keys", manyKeys.share(55), maskAllPolicy, ""),
		inArgs("mask-on-numbers", numbers.share(64), maskAllPolicy, ""),
		inArgs("mask-on-strings", distinct("[", `"@"`, "]", 36).share(66), maskAllPolicy, ""),
		inArgs("mask-on-prose", distinct("[", `"@`+strings.Repeat(" word", 12)+`"`, "]", 36), maskAllPolicy, ""),
		inArgs("mask-in-lists", listOf("[0]").share(33), ruleWith(`"redact":["/data/*/*"]`), ""),
		copies,
		moved,
		inArgs("expression-on-objects", listOf(`{"":{"":{"":{"":{"":{}}}}}}`), loopingPolicy, ""),
		inArgs("expression-on-lists", listOf(nested(100, "[", "]", textOf("x"))(0)), loopingPolicy, ""),
		inArgs("expression-on-zeros", zeros, readingPolicy, ""),
		pasted("expression-on-keys", manyKeys, readingPolicy, ""),
		inArgs("schema-beside-zeros", zeros, "", noteSchema),
		inArgs("schema-beside-objects", objects, "", noteSchema),
		pasted("schema-on-objects", objects.share(9), "", noteSchema),
		pasted("schema-on-keys", manyKeys.share(80), "", noteSchema),
	}
}
