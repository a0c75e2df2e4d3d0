package mask

import (
	"slices"
	"strconv"
	"strings"

	"github.com/approvald/approvald/internal/platform/rawjson"
)

// paths holds, for each pointer that leads through a value, the segments still to follow.
type paths [][]string

func parsePointers(pointers []string) paths {
	var parsed paths
	for _, pointer := range pointers {
		if pointer == "" || strings.HasPrefix(pointer, "/") {
			parsed = append(parsed, rawjson.PointerKeys(pointer))
		}
	}
	return parsed
}

// arrived reports whether a pointer ends at this value.
func (p paths) arrived() bool {
	return slices.ContainsFunc(p, func(segments []string) bool { return len(segments) == 0 })
}

// intoMember follows one key. No pointer may have arrived.
func (p paths) intoMember(key string) paths {
	var inner paths
	for _, segments := range p {
		if segments[0] == key || segments[0] == "*" {
			inner = append(inner, segments[1:])
		}
	}
	return inner
}

func (p paths) intoElement(index int) paths {
	if len(p) == 0 {
		return nil
	}
	return p.intoMember(strconv.Itoa(index))
}
