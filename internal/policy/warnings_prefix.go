package policy

import (
	"fmt"

	"github.com/approvald/approvald/internal/platform/shorten"
	"github.com/approvald/approvald/internal/policy/expr"
)

// prefixWarnings is for the rules that can let a call run with nobody looking.
func prefixWarnings(rule *Rule, s *selector) (found []string) {
	const maxSubjectBytes = 100
	if s.when == nil || rule.Effect != Allow && !rule.AllowOnTimeout {
		return nil
	}
	for _, test := range s.when.PrefixTests() {
		found = append(found, fmt.Sprintf(prefixAdvice(test.Language), shorten.Text(test.Subject, maxSubjectBytes)))
	}
	return found
}

func prefixAdvice(language expr.Language) string {
	switch language {
	case expr.Command:
		return `tests only part of the command %[1]s, so "git status && rm -rf x" passes for "git status"; use shell(%[1]s).only([...])`
	case expr.Path:
		return `tests only part of the path %[1]s, so "/repo/../etc" and "/repo2" pass for "/repo"; use path(%[1]s).under(...)`
	case expr.URL:
		return `tests only part of the URL %[1]s, so "https://example.com@evil.test" passes for "https://example.com"; use url(%[1]s).host == ...`
	case expr.Host:
		return `tests only part of the host of %[1]s, so "example.com.evil.test" or "notexample.com" passes for "example.com"; ` +
			`use url(%[1]s).host == ..., or endsWith(".example.com") with the dot`
	}
	return `tests only part of the query %[1]s, so "SELECT 1; DROP TABLE users" passes for "SELECT"; use sql(%[1]s).reads_only()`
}
