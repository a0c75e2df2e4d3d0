//go:build e2e

package conformance

func otherTypeScriptAdapters() []adapter { return nil }
