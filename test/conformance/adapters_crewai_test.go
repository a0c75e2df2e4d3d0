//go:build e2e

package conformance

func crewAIAdapters() []adapter { return nil }
