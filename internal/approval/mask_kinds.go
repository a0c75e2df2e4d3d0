package approval

import (
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// A form has no fields below this depth, nor for an object with more members than this.
const (
	maxKindDepth   = 3
	maxKindMembers = 64
)

// maskedKinds lets a form keep a masked value's type. Only a pending approval can be edited.
func maskedKinds(intact, masked *Approval) map[int]map[string]rawjson.Kind {
	if intact.Status != Pending {
		return nil
	}
	kinds := map[int]map[string]rawjson.Kind{}
	shown := masked.Reviews()
	for i, review := range intact.Reviews() {
		kinds[i] = map[string]rawjson.Kind{}
		noteKinds(kinds[i], "", review.Args, shown[i].Args, maxKindDepth)
	}
	return kinds
}

func noteKinds(kinds map[string]rawjson.Kind, pointer string, intact, masked rawjson.Value, depth int) {
	if masked.Kind() == rawjson.String && intact.Kind() != rawjson.String {
		kinds[pointer] = intact.Kind()
	}
	if depth == 0 || masked.Kind() != rawjson.Object {
		return
	}
	members := map[string]rawjson.Value{}
	for key, member := range masked.Members() {
		if len(members) == maxKindMembers {
			return
		}
		members[key] = member
	}
	for key, member := range intact.Members() {
		noteKinds(kinds, rawjson.Pointer(pointer, key), member, members[key], depth-1)
	}
}
