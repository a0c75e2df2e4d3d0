package expr

import (
	"maps"
	"slices"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"

	"github.com/approvald/approvald/internal/platform/rawjson"
)

// A body may hold two million values, and each takes hundreds of bytes in CEL. So past the first
// few, only those are remembered that would cost more than a few steps to convert again.
const (
	alwaysRemembered = 1024
	fewMembers       = 16
	shortScalar      = 32
)

// document is JSON whose values become CEL's when an expression reads them. So a number that is
// out of range fails only the expressions that touch it.
type document struct {
	raw   rawjson.Value
	nodes []node
	// ids has each node's own, so that a list is a slice of it.
	ids   []nodeID
	known map[nodeID]ref.Val
}

type nodeID int32

// node is where a value or a key lies. Once a container has been read, its own are from first up to last.
type node struct {
	start, end  int32
	first, last nodeID
}

func convert(raw rawjson.Value) ref.Val {
	d := &document{raw: raw, known: map[nodeID]ref.Val{}}
	return d.value(d.add(0, len(raw)))
}

//nolint:gosec // No document comes near 2 GiB.
func (d *document) add(start, end int) nodeID {
	id := nodeID(len(d.nodes))
	d.nodes = append(d.nodes, node{start: int32(start), end: int32(end)})
	d.ids = append(d.ids, id)
	return id
}

// NativeToValue lets CEL's own lists and maps hold nodes.
func (d *document) NativeToValue(native any) ref.Val {
	if id, ok := native.(nodeID); ok {
		return d.value(id)
	}
	return types.DefaultTypeAdapter.NativeToValue(native)
}

func (d *document) source(id nodeID) rawjson.Value { return d.raw[d.nodes[id].start:d.nodes[id].end] }

func (d *document) value(id nodeID) ref.Val {
	value, found := d.known[id]
	if found {
		return value
	}
	raw := d.source(id)
	costly := len(raw) > shortScalar
	switch raw.Kind() {
	case rawjson.Object:
		members, keyBytes := d.members(id)
		value = newObject(d, members)
		costly = len(members) > fewMembers || keyBytes > fewMembers*shortScalar
	case rawjson.Array:
		value = types.NewDynamicList(d, d.inside(id))
		costly = false
	case rawjson.String:
		value = types.String(raw.Text())
	case rawjson.Number:
		value = parseNumber(string(raw))
	case rawjson.Boolean:
		value = types.Bool(raw[0] == 't')
	default:
		value = types.NullValue
	}
	if costly || len(d.known) < alwaysRemembered {
		d.known[id] = value
	}
	return value
}

func (d *document) members(id nodeID) (members map[string]any, keyBytes int) {
	inside := d.inside(id)
	members = make(map[string]any, len(inside)/2)
	for pair := range slices.Chunk(inside, 2) {
		key := d.source(pair[0])
		members[string(key.Text())] = pair[1]
		keyBytes += len(key)
	}
	return members, keyBytes
}

// inside scans a container only the first time.
func (d *document) inside(id nodeID) []nodeID {
	if d.nodes[id].first == 0 {
		offset := int(d.nodes[id].start)
		first := nodeID(len(d.nodes)) //nolint:gosec // As in add.
		last := first
		for start, end := range d.source(id).Bounds() {
			last = d.add(offset+start, offset+end) + 1
		}
		d.nodes[id].first, d.nodes[id].last = first, last
	}
	return d.ids[d.nodes[id].first:d.nodes[id].last]
}

// object is a map whose keys come in sorted order, so that equal calls get equal answers.
type object struct {
	traits.Mapper
	adapter types.Adapter
	members map[string]any
	keys    traits.Lister
}

func newObject(adapter types.Adapter, members map[string]any) *object {
	return &object{Mapper: types.NewStringInterfaceMap(adapter, members), adapter: adapter, members: members}
}

func (o *object) Iterator() traits.Iterator {
	if o.keys == nil {
		o.keys = types.NewStringList(o.adapter, slices.Sorted(maps.Keys(o.members)))
	}
	return o.keys.Iterator()
}

// Find fails on a key that is no string, where CEL would say that it is absent.
func (o *object) Find(key ref.Val) (ref.Val, bool) {
	name, ok := key.(types.String)
	if !ok {
		return fail(CauseWrongType), false
	}
	return o.member(string(name))
}

func (o *object) member(name string) (ref.Val, bool) {
	member, found := o.members[name]
	if !found {
		return nil, false
	}
	return o.adapter.NativeToValue(member), true
}
