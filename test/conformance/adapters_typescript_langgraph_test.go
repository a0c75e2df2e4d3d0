//go:build e2e

package conformance

func typeScriptLangGraphAdapters() []adapter { return nil }
