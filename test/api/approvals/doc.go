// Package approvals holds the contract tests for approvals. They speak HTTP to a real replica on
// real PostgreSQL, and use SQL only to move deadlines, hold locks and see what was written.
//
// The tests that make thousands of random requests have the build tag e2e, which `make test` sets.
//
// testdata holds interrupts recorded from real frameworks, each with a resume value that the
// framework accepted. Every file names the versions that it came from.
package approvals
