// Package signin holds only tests. They sign in to real replicas over HTTP, as a browser does,
// with a key, a one-time link or an OpenID Connect provider on loopback.
package signin
