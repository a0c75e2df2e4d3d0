//go:build e2e

package conformance

func pythonOpenAIAdapters() []adapter { return nil }
