//go:build e2e

package conformance

func otherPythonAdapters() []adapter { return nil }
