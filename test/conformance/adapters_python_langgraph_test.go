//go:build e2e

package conformance

func pythonLangGraphAdapters() []adapter { return nil }
