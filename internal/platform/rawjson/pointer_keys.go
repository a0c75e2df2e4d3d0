package rawjson

import "strings"

// PointerKeys is the reverse of Pointer: it returns the keys that a JSON pointer leads through.
func PointerKeys(pointer string) []string {
	keys := strings.Split(pointer, "/")[1:]
	for i, key := range keys {
		keys[i] = strings.ReplaceAll(strings.ReplaceAll(key, "~1", "/"), "~0", "~")
	}
	return keys
}
