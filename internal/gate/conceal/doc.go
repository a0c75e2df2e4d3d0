// Package conceal keeps the gate's key from its children, which run as its user and could otherwise
// read its environment and memory under /proc.
package conceal
