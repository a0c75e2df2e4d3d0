// Package docs tests the manual: its links lead somewhere, every page can be found from the index,
// and its examples do what the pages say. The examples run under the build tag e2e.
package docs
