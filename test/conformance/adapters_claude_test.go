//go:build e2e

package conformance

func claudeAdapters() []adapter { return nil }
